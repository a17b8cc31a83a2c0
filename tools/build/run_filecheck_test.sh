#!/usr/bin/env bash
# Usage: run_filecheck_test.sh FILE NAME=PROGRAM...
#
# Runs each `RUN:` line of FILE with the programs on the path under their names.
set -euo pipefail

file="$1"
shift
mkdir -p "$TEST_TMPDIR/bin"
for tool in "$@"; do
  ln -sf "$PWD/${tool#*=}" "$TEST_TMPDIR/bin/${tool%%=*}"
done
export PATH="$TEST_TMPDIR/bin:$PATH"
export HOME="$TEST_TMPDIR"

script="$(sed -nE 's,^\s*(//|#) RUN: ,,p' "$file")"
if [[ -z "$script" ]]; then
  echo "$file has no RUN: line" >&2
  exit 1
fi
script="${script//%s/$file}"
script="${script//%S/$(dirname "$file")}"
exec bash -euxo pipefail -c "${script//%t/$TEST_TMPDIR/scratch}"
