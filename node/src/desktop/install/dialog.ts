/**
 * Shell code that says `$title` and `$text` on stderr and, if that is no terminal, in a dialog. A
 * program started from a menu has no other way to be heard.
 */
export const SHOW_DIALOG = `printf 'pqwrap-signal: %s\\n%s\\n' "$title" "$text" >&2
if [ ! -t 2 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
  zenity --error --no-markup --title="$title" --text="$text" ||
    kdialog --title "$title" --error "$text" ||
    notify-send --urgency=critical "$title" "$text" ||
    xmessage "$title. $text"
fi 2>/dev/null`;
