#!/usr/bin/env bash
# Fails unless the page $2 is what the generator $1 prints.
set -euo pipefail

if ! "$1" | diff "$2" -; then
  echo "docs/ops.md is out of date. Run: ./bazelw run //tools/op_docs > docs/ops.md" >&2
  exit 1
fi
