#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
options=()

bash /autograder/source/install.sh /opt/cltutor
chmod o= /autograder/source
# It has hidden cases, if anything.
if [[ -d /opt/cltutor/share/cltutor/solutions ]]; then chmod o= /opt/cltutor/share/cltutor/solutions; fi

# Grading the skeletons compiles all that submissions share, and shows that the image works.
export CLTUTOR_CACHE=/opt/cltutor/cache
trial=$(mktemp -d)
skeletons=(--from /opt/cltutor/share/cltutor/exercises)
first=/autograder/source/assignment/private/tasks/1
if [[ -d $first ]]; then skeletons=(--from "$first" --student cltutor-set-up); fi
/opt/cltutor/bin/cltutor autograde gradescope "${options[@]}" --no-sandbox \
  --settings /autograder/source/grading.toml \
  "${skeletons[@]}" --out "$trial/results.json" >/dev/null
rm -r "$trial"
