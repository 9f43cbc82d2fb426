# Completion for bash. It asks the program, so it never falls behind.
# shellcheck shell=bash

_cltutor() {
  local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} choices=
  if [[ $word == -* ]]; then
    if ((COMP_CWORD == 1)); then command=; fi
    choices=$("$program" ${command:+"$command"} --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' | sort -u)
  elif ((COMP_CWORD == 1)); then
    choices=$("$program" --help | awk '/^(Subcommands|SUBCOMMANDS)/ { on = 1 } on && /^  [a-z]/ { print $1 }')
  elif [[ $before == --device ]]; then
    choices="cpu gpu"
  elif [[ $before == --format ]]; then
    choices="text gcc"
  elif [[ $before == --on ]]; then
    choices="local slurm"
  elif [[ $before == --exercises || $before =~ ^(check|watch|hint|solution|reset|run|verify|submit)$ ]]; then
    choices=$("$program" list --json - | sed -n 's/^ *"id": "\(.*\)",$/\1/p')
  elif [[ $before == explain ]]; then
    choices=$("$program" explain)
  elif [[ $before == lab ]]; then
    choices=$("$program" lab | awk '/^[a-z]/ { print $1 }')
  elif [[ $before == quiz ]]; then
    choices=$("$program" quiz --list | awk '{ print $1 }')
  elif [[ $before == export ]]; then
    choices=$("$program" export --help | sed -n 's/.*One of //p' | tr -d ,)
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _cltutor cltutor
