#compdef cltutor
# Completion for zsh. It asks the program, so it never falls behind.

local -a choices
if [[ $PREFIX == -* ]]; then
  choices=($($words[1] ${words[2]:#-*} --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+'))
elif ((CURRENT == 2)); then
  choices=($($words[1] --help | awk '/^(Subcommands|SUBCOMMANDS)/ { on = 1 } on && /^  [a-z]/ { print $1 }'))
else
  case $words[CURRENT-1] in
    --device) choices=(cpu gpu) ;;
    --format) choices=(text gcc) ;;
    --on) choices=(local slurm) ;;
    --exercises | check | watch | hint | solution | reset | run | verify | submit)
      choices=($($words[1] list --json - | sed -n 's/^ *"id": "\(.*\)",$/\1/p')) ;;
    explain) choices=($($words[1] explain)) ;;
    lab) choices=($($words[1] lab | awk '/^[a-z]/ { print $1 }')) ;;
    quiz) choices=($($words[1] quiz --list | awk '{ print $1 }')) ;;
    export) choices=($($words[1] export --help | sed -n 's/.*One of //p' | tr -d ,)) ;;
  esac
fi
compadd -a choices || _files
