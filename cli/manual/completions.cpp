// Each script is a fixed part that works out what is being typed, and tables made from the syntax.
//
// Contact names come from other people, so no script lets the shell expand one. Asking for them
// with an empty passphrase file means that a home with a passphrase offers none, and never prompts.
#include "manual/manual.hpp"
#include "text.hpp"

namespace pqwrap::cli {
namespace {

constexpr std::string_view bash_start = R"sh(# bash completion for pqwrap
_pqwrap_offer() {
  local name
  case $1 in
    file | folder)
      compopt -o filenames 2>/dev/null
      mapfile -t COMPREPLY < <(compgen "-$([[ $1 == file ]] && echo f || echo d)" -- "$current") ;;
    contact)
      while IFS= read -r name; do
        printf -v name %q "$name"
        [[ ${name,,} == "${current,,}"* ]] && COMPREPLY+=("$name")
      done < <(pqwrap "${home[@]}" --passphrase-file /dev/null contacts --names 2>/dev/null) ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$1" -- "$current") ;;
  esac
}

_pqwrap() {
  local current=${COMP_WORDS[COMP_CWORD]} command='' position=0 home=() index word offer valued=''
  COMPREPLY=()
  [[ $current == = ]] && current=
  for ((index = 1; index < COMP_CWORD; index++)); do
    word=${COMP_WORDS[index]}
    if [[ $word == = ]]; then
      continue
    elif [[ $valued ]]; then
      [[ $valued == --home ]] && home=(--home "${word/#\~/$HOME}")
      valued=
    elif [[ $word == -?* ]]; then
      _pqwrap_value "$word" && valued=$word
    elif [[ $command ]]; then
      position=$((position + 1))
    else
      command=$word
    fi
  done
  if [[ $valued ]]; then
    _pqwrap_value "$valued"
  elif [[ $current == -* ]]; then
    _pqwrap_options "$command"
  else
    _pqwrap_operand "$command:$position"
  fi
  _pqwrap_offer "$offer"
}
complete -F _pqwrap pqwrap
)sh";

constexpr std::string_view zsh_start = R"sh(#compdef pqwrap
_pqwrap_contacts() {
  local -a names
  names=(${(f)"$(pqwrap $home --passphrase-file /dev/null contacts --names 2>/dev/null)"})
  compadd -a names
}

_pqwrap() {
  local context state state_descr line
  local -A opt_args
  local -a common home
  local at=${words[(I)--home]}
  (( at )) && home=(--home "${${(Q)words[at+1]}/#\~/$HOME}")
)sh";

constexpr std::string_view fish_start = R"sh(# fish completion for pqwrap
function __pqwrap_contacts
    set -l words (commandline -opc)
    set -l home
    if set -l at (contains -i -- --home $words)
        set home --home (string replace -r '^~' $HOME -- $words[(math $at + 1)])
    end
    pqwrap $home --passphrase-file /dev/null contacts --names 2>/dev/null
end

# Whether the words so far, less options and their values, are the command $argv[1] and $argv[2]
# operands. With no count, any number will do; with no command, there must be no such words.
function __pqwrap_at
    set -l plain
    set -l skip yes
    for word in (commandline -opc)
        if test -n "$skip"
            set skip
        else if contains -- $word $__pqwrap_valued
            set skip yes
        else if not string match -q -- '-?*' $word
            set -a plain $word
        end
    end
    test "$plain[1]" = "$argv[1]"; or return
    not set -q argv[2]; or test (count $plain) -eq (math $argv[2] + 1)
end

complete -c pqwrap -f
)sh";

std::string names_of(const Parameter& option, std::string_view separator) {
  return concat(option.letter, option.letter.empty() ? "" : separator, option.name);
}

std::vector<Parameter> options_with_values() {
  std::vector<Parameter> all(common_options().begin(), common_options().end());
  for (const Command& command : commands()) {
    for (const Parameter& option : command.options) {
      std::erase_if(all, [&](const Parameter& known) { return known.name == option.name; });
      all.push_back(option);
    }
  }
  std::erase_if(all, [](const Parameter& option) { return option.value.empty(); });
  return all;
}

std::string bash_case(std::string_view pattern, std::string_view offer) {
  return concat("    ", pattern, ") offer=", shell_word(offer), " ;;\n");
}

std::string bash_offer(Offer offer) {
  if (offer == Offer::file) return "file";
  if (offer == Offer::folder) return "folder";
  return offer == Offer::contact ? "contact" : words_of(offer);
}

std::string bash_function(std::string_view name, std::string_view cases) {
  return concat("\n", name, "() {\n  case $1 in\n", cases, "  esac\n}\n");
}

std::string option_words(std::span<const Parameter> options) {
  std::string words;
  for (const Parameter& option : options) words += concat(" ", names_of(option, " "));
  return words;
}

std::string zsh_action(Offer offer) {
  if (offer == Offer::file) return "_files";
  if (offer == Offer::folder) return "_files -/";
  if (offer == Offer::contact) return "_pqwrap_contacts";
  return offer == Offer::nothing ? " " : concat("(", words_of(offer), ")");
}

std::string zsh_specs(std::span<const Parameter> options) {
  std::string specs;
  for (const Parameter& option : options) {
    const std::string value =
        option.value.empty() ? "" : concat(":", option.value, ":", zsh_action(option.offer));
    for (const std::string_view name : {option.letter, option.name}) {
      if (name.empty()) continue;
      const std::string_view joiner = value.empty() ? "" : name == option.name ? "=" : "+";
      specs += concat(" \\\n      ", shell_word(concat(option.repeats ? "*" : "", name, joiner, "[",
                                                       option.help, "]", value)));
    }
  }
  return specs;
}

std::string fish_offer(Offer offer) {
  if (offer == Offer::file) return " -F";
  if (offer == Offer::folder) return " -f -a '(__fish_complete_directories)'";
  if (offer == Offer::contact) return " -f -a '(__pqwrap_contacts)'";
  return offer == Offer::nothing ? " -f" : concat(" -f -a ", shell_word(words_of(offer)));
}

std::string fish_options(std::string_view start, std::span<const Parameter> options) {
  std::string lines;
  for (const Parameter& option : options) {
    lines += concat(start, option.letter.empty() ? "" : concat(" -s ", option.letter.back()),
                    " -l ", option.name.substr(2), option.value.empty() ? "" : " -r",
                    fish_offer(option.offer), " -d ", shell_word(option.help), "\n");
  }
  return lines;
}

}  // namespace

std::string bash_completion() {
  std::string values;
  for (const Parameter& option : options_with_values()) {
    values += bash_case(names_of(option, " | "), bash_offer(option.offer));
  }
  const std::string common = option_words(common_options());
  std::string options;
  std::string operands = bash_case(":0", words_of(Offer::command));
  for (const Command& command : commands()) {
    options += bash_case(command.name, option_words(command.options) + common);
    for (std::size_t index = 0; index < command.operands.size(); ++index) {
      operands += bash_case(concat(command.name, ":", std::to_string(index)),
                            bash_offer(command.operands[index].offer));
    }
  }
  return concat(bash_start, bash_function("_pqwrap_value", values + "    *) return 1 ;;\n"),
                bash_function("_pqwrap_options", options + bash_case("*", common)),
                bash_function("_pqwrap_operand", operands));
}

std::string zsh_completion() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += concat("\n    ", shell_word(concat(command.name, ":", command.summary)));
    cases += concat("    ", command.name, ") _arguments -s $common", zsh_specs(command.options));
    for (const Parameter& operand : command.operands) {
      cases += concat(" \\\n      ",
                      shell_word(concat(":", operand.name, ":", zsh_action(operand.offer))));
    }
    cases += " ;;\n";
  }
  return concat(zsh_start, "  common=(", zsh_specs(common_options()), ")\n  local -a names=(",
                names,
                ")\n  _arguments $common ': :{_describe command names}' '*:: :->rest' && return\n"
                "  [[ $state == rest ]] || return\n  case $words[1] in\n",
                cases, "  esac\n}\n\n_pqwrap \"$@\"\n");
}

std::string fish_completion() {
  std::string text =
      concat(fish_start, "set -g __pqwrap_valued", option_words(options_with_values()), "\n",
             fish_options("complete -c pqwrap", common_options()));
  for (const Command& command : commands()) {
    const std::string at = concat("complete -c pqwrap -n '__pqwrap_at ", command.name);
    text += concat("\ncomplete -c pqwrap -n __pqwrap_at -a ", command.name, " -d ",
                   shell_word(command.summary), "\n", fish_options(at + "'", command.options));
    for (std::size_t index = 0; index < command.operands.size(); ++index) {
      text += concat(at, " ", std::to_string(index), "'", fish_offer(command.operands[index].offer),
                     "\n");
    }
  }
  return text;
}

}  // namespace pqwrap::cli
