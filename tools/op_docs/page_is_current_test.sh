#!/usr/bin/env bash
# Fails unless the page $2 is what the generator $1 prints.
set -euo pipefail

if ! "$1" | diff "$2" -; then
  echo "$2 is out of date. Run: ./bazelw run //$(dirname "$1") > $2" >&2
  exit 1
fi
