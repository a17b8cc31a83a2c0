#!/usr/bin/env bash
# Each program of the example gives its answer.
set -euxo pipefail

[[ "$(./predict 1 2.5)" == "3 6" ]]
[[ "$(./own_ops own_ops.pbtxt)" == "-2 1.5" ]]

ops="$(./example-opt --square-products square_products.mlir | grep -o 'tf\.[A-Za-z]*' | xargs)"
[[ "$ops" == "tf.Square tf.Mul" ]]
