# Completion for fish. It asks the program, so it never falls behind.

function __cltutor_options
    set -l words (commandline -opc)
    cltutor $words[2] --help 2>/dev/null | string match -ar -- '--[a-z][a-z-]+'
end

complete -c cltutor -f -n 'string match -q -- "-*" (commandline -ct)' -a '(__cltutor_options)'
complete -c cltutor -f -n __fish_use_subcommand \
    -a '(cltutor --help | string replace -rf "^  ([a-z]+) +(.*)" \'$1\t$2\')'
complete -c cltutor -f -n '__fish_seen_subcommand_from check watch hint solution reset run verify submit' \
    -a '(cltutor list --json - | string replace -rf \'^ *"id": "(.*)",$\' \'$1\')'
complete -c cltutor -f -n '__fish_seen_subcommand_from explain' -a '(cltutor explain)'
complete -c cltutor -f -n '__fish_seen_subcommand_from lab' -a '(cltutor lab | string match -r "^[a-z-]+")'
complete -c cltutor -f -n '__fish_seen_subcommand_from quiz' -a '(cltutor quiz --list | string match -r "^[a-z-]+")'
complete -c cltutor -n '__fish_seen_subcommand_from export' \
    -a '(cltutor export --help | string replace -rf ".*One of " "" | string split ", ")'
complete -c cltutor -l device -x -a 'cpu gpu'
complete -c cltutor -l format -x -a 'text gcc'
complete -c cltutor -l on -x -a 'local slurm'
complete -c cltutor -l from -r -F
