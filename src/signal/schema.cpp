#include "signal/schema.hpp"

namespace pqwrap::signal::schema {

constexpr Shape attachment::shape{.numbers = {4, 8, 9, 10, 13, 14, 17},
                                  .bytes = {2, 3, 5, 6, 7, 11, 12, 15, 19, 20},
                                  .fixed64 = {1}};
constexpr Shape group::shape{.numbers = {2}, .bytes = {1, 3}, .exclusive = {1}};
constexpr Shape typing::shape{.numbers = {1, 2}, .bytes = {3}, .closed = true};
constexpr Shape thread::shape{.bytes = {1, 2, 3, 4}};

namespace {

// Parts of a data message or a story.
constexpr Shape range{.numbers = {1, 2, 4}, .bytes = {3, 5}};
constexpr Shape preview{.numbers = {5}, .bytes = {1, 2, 4}, .children = {{3, &attachment::shape}}};
constexpr Shape quoted_attachment{.bytes = {1, 2}, .children = {{3, &attachment::shape}}};
constexpr Shape quote{
    .numbers = {1, 7}, .bytes = {3, 5, 8}, .children = {{4, &quoted_attachment}, {6, &range}}};
constexpr Shape person_name{.bytes = {1, 2, 3, 4, 5, 6, 7}};
constexpr Shape phone_or_email{.numbers = {2}, .bytes = {1, 3}};
constexpr Shape postal_address{.numbers = {1}, .bytes = {2, 3, 4, 5, 6, 7, 8, 9}};
constexpr Shape flagged_attachment{.numbers = {2}, .children = {{1, &attachment::shape}}};
constexpr Shape shared_contact{.bytes = {7},
                               .children = {{1, &person_name},
                                            {3, &phone_or_email},
                                            {4, &phone_or_email},
                                            {5, &postal_address},
                                            {6, &flagged_attachment}}};
constexpr Shape sticker{.numbers = {3}, .bytes = {1, 2, 5}, .children = {{4, &attachment::shape}}};
constexpr Shape reaction{.numbers = {2, 5}, .bytes = {1, 4, 6}};
constexpr Shape one_number{.numbers = {1}};
constexpr Shape one_string{.bytes = {1}};
constexpr Shape deletion{.numbers = {1}, .closed = true};
constexpr Shape admin_deletion{.numbers = {2}, .bytes = {1}, .closed = true};
constexpr Shape payment_note{.bytes = {2}, .children = {{1, &one_string}}};
constexpr Shape payment{.children = {{1, &payment_note}, {2, &one_number}}};
constexpr Shape story_context{.numbers = {2}, .bytes = {1, 3}};
constexpr Shape poll{.numbers = {2}, .bytes = {1, 3}};
constexpr Shape vote{.numbers = {2, 4}, .bytes = {1}, .lists = {3}};
constexpr Shape pin{.numbers = {2, 3, 4}, .bytes = {1}};
constexpr Shape gradient{.numbers = {1, 2, 3}, .lists = {4}, .floats = {5}};
constexpr Shape story_text{
    .numbers = {2, 3, 4, 7}, .bytes = {1}, .children = {{5, &preview}, {6, &gradient}}};
constexpr Shape story{
    .numbers = {5},
    .bytes = {1},
    .children = {{2, &group::shape}, {3, &attachment::shape}, {4, &story_text}, {6, &range}},
    .exclusive = {2}};

// Calls, receipts and the like.
constexpr Shape call_offer{.numbers = {1, 3}, .bytes = {4}};
constexpr Shape call_answer{.numbers = {1}, .bytes = {3}};
constexpr Shape call_route{.numbers = {1}, .bytes = {5}};
constexpr Shape call_hangup{.numbers = {1, 2, 3}};
constexpr Shape call_opaque{.numbers = {2}, .bytes = {1}};
constexpr Shape call{.numbers = {9},
                     .children = {{1, &call_offer},
                                  {2, &call_answer},
                                  {3, &call_route},
                                  {5, &one_number},
                                  {7, &call_hangup},
                                  {10, &call_opaque}}};
constexpr Shape receipt{.numbers = {1}, .lists = {2}, .closed = true};
constexpr Shape pni_signature{.bytes = {1, 2}};

// Parts of a sync message.
constexpr Shape delivery_status{.numbers = {2}, .bytes = {1, 3, 5, 6}};
constexpr Shape story_recipient{.numbers = {3}, .bytes = {1, 2, 5}};
constexpr Shape message_seen{.numbers = {2}, .bytes = {1, 3, 4}};
constexpr Shape blocked_or_keys{.bytes = {1, 2, 3, 4}};
constexpr Shape verified{.numbers = {3}, .bytes = {1, 2, 4, 5, 6}};
constexpr Shape configuration{.numbers = {1, 2, 3, 5, 6}};
constexpr Shape pack_or_call_link{.numbers = {3}, .bytes = {1, 2}};
constexpr Shape request_response{.numbers = {4}, .bytes = {1, 2, 3, 5}};
constexpr Shape coins{.numbers = {2, 3, 5, 6}, .bytes = {1, 4, 7, 8}};
constexpr Shape sent_payment{.bytes = {1, 2}, .children = {{3, &coins}}};
constexpr Shape new_number{.numbers = {3}, .bytes = {1, 2, 4, 5}};
constexpr Shape call_event{.numbers = {2, 3, 4, 5, 6}, .bytes = {1}};
constexpr Shape call_log_event{.numbers = {1, 2, 4}, .bytes = {3}};
constexpr Shape device_name{.numbers = {2}};
constexpr Shape username{};
constexpr Shape message_id{.numbers = {3}, .bytes = {1, 2, 4}};
constexpr Shape deleted_messages{
    .numbers = {3}, .children = {{1, &thread::shape}, {2, &message_id}, {4, &message_id}}};
constexpr Shape deleted_attachment{.bytes = {3, 4, 5},
                                   .children = {{1, &thread::shape}, {2, &message_id}}};
constexpr Shape delete_for_me{.children = {{1, &deleted_messages},
                                           {2, &deleted_messages},
                                           {3, &deleted_messages},
                                           {4, &deleted_attachment}}};
constexpr Shape backfill_request{.children = {{1, &message_id}, {2, &thread::shape}}};
constexpr Shape backfilled{.children = {{1, &flagged_attachment}, {2, &flagged_attachment}}};
constexpr Shape backfill{.numbers = {4},
                         .children = {{1, &message_id}, {2, &thread::shape}, {3, &backfilled}}};

constexpr Shape sync_message{
    .bytes = {8},
    .children = {{1, &sent::shape},    {2, &flagged_attachment}, {4, &one_number},
                 {5, &message_seen},   {6, &blocked_or_keys},    {7, &verified},
                 {9, &configuration},  {10, &pack_or_call_link}, {11, &message_seen},
                 {12, &one_number},    {13, &blocked_or_keys},   {14, &request_response},
                 {15, &sent_payment},  {16, &message_seen},      {18, &new_number},
                 {19, &call_event},    {20, &pack_or_call_link}, {21, &call_log_event},
                 {22, &delete_for_me}, {23, &device_name},       {24, &backfill_request},
                 {25, &backfill},      {26, &username}},
    .authored = {15, 25},
    .actions = {22},
    .exclusive = {1, 2, 4, 6, 7, 9, 11, 12, 13, 14, 15, 18, 19, 20, 21, 22, 23, 24, 25, 26},
    .closed = true};

}  // namespace

constexpr Shape data::shape{
    .numbers = {4, 5, 7, 12, 14, 23},
    .bytes = {1, 6},
    .children = {{2, &attachment::shape},
                 {8, &schema::quote},
                 {9, &shared_contact},
                 {10, &schema::preview},
                 {11, &sticker},
                 {15, &group::shape},
                 {16, &reaction},
                 {17, &deletion},
                 {18, &range},
                 {19, &one_string},
                 {20, &payment},
                 {21, &schema::story_context},
                 {22, &one_string},
                 {24, &poll},
                 {25, &one_number},
                 {26, &vote},
                 {27, &pin},
                 {28, &pin},
                 {29, &admin_deletion}},
    .authored = {1, 2, 8, 9, 10, 11, 14, 16, 18, 20, 21, 22, 24, 25, 26, 27, 28},
    .actions = {5, 17, 29},
    .exclusive = {15},
    .closed = true};

constexpr Shape edit::shape{
    .numbers = {1}, .children = {{2, &data::shape}}, .exclusive = {2}, .closed = true};

constexpr Shape sent::shape{.numbers = {2, 4, 6},
                            .bytes = {1, 7, 12},
                            .children = {{3, &data::shape},
                                         {5, &delivery_status},
                                         {8, &schema::story},
                                         {9, &story_recipient},
                                         {10, &edit::shape}},
                            .authored = {8, 10},
                            .exclusive = {3, 8, 10},
                            .closed = true};

constexpr Shape content::shape{.bytes = {7, 8},
                               .children = {{1, &data::shape},
                                            {2, &sync_message},
                                            {3, &call},
                                            {4, &one_string},
                                            {5, &receipt},
                                            {6, &typing::shape},
                                            {9, &schema::story},
                                            {10, &schema::pni_signature},
                                            {11, &edit::shape}},
                               .authored = {9, 11},
                               .exclusive = {1, 2, 3, 4, 5, 6, 8, 9, 11},
                               .closed = true};

}  // namespace pqwrap::signal::schema
