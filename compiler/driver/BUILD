load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "description",
    deps = ["//runtime/core:dtype"],
)

weir_cc_library(
    name = "host_model",
    deps = [
        ":description",
        "//runtime/executor:program",
    ],
)

weir_cc_library(
    name = "call_pattern",
    pch = "mlir",
    deps = [
        "//compiler/bridge:legalize",
        "//compiler/builder:guard",
        "//runtime/core:byte_stream",
    ],
)

weir_cc_library(
    name = "context",
    pch = "mlir",
    deps = [
        "//compiler/dialect:registration",
        "//compiler/dialect/host",
        "//compiler/dialect/stablehlo",
        "//compiler/dialect/tfl",
        "//compiler/ops:builtin_ops",
        "//compiler/transforms:region_patterns",
    ],
)

weir_cc_library(
    name = "graph_drawing",
    pch = "mlir",
    deps = [
        ":describe",
        ":host_model",
        "//compiler/bridge/clustering:cluster_former",
        "//compiler/bridge/clustering:compilability",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
    ],
)

weir_cc_library(
    name = "cluster_prefixes",
    pch = "mlir",
    deps = [
        ":lowered_cluster",
        "//compiler/dialect/stablehlo",
    ],
)

weir_cc_library(
    name = "ir_dump",
    pch = "mlir",
    deps = [
        "//compiler/formats/files:output_file",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "pipelines",
    pch = "mlir",
    deps = [
        "//compiler/bridge:auto_clustering",
        "//compiler/bridge:compile_and_run_clusters",
        "//compiler/bridge:lower_to_host",
        "//compiler/transforms:canonicalize",
        "//compiler/transforms:control_flow_to_functions",
        "//compiler/transforms:decompose_resource_ops",
        "//compiler/transforms:executor_to_functional",
        "//compiler/transforms:fold_constants",
        "//compiler/transforms:functionalize_control_flow",
        "//compiler/transforms:infer_shapes",
        "//compiler/transforms:inline_calls",
        "//compiler/transforms:prune_graph",
        "//compiler/transforms:tensor_arrays_to_lists",
    ],
)

weir_cc_library(
    name = "pass_runner",
    pch = "mlir",
    deps = [
        ":ir_dump",
        ":pipelines",
        "//compiler/support:diagnostics",
    ],
)

weir_cc_library(
    name = "describe",
    pch = "mlir",
    deps = [
        ":description",
        "//compiler/bridge/clustering:cluster_former",
        "//compiler/bridge/clustering:compilability",
        "//compiler/dialect/stablehlo",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
    ],
)

weir_cc_library(
    name = "lowered_cluster",
    pch = "mlir",
    deps = [
        ":call_pattern",
        "//compiler/dialect/stablehlo",
        "//compiler/reference",
    ],
)

weir_cc_library(
    name = "model_source",
    pch = "mlir",
)

weir_cc_library(
    name = "front_end",
    pch = "mlir",
    deps = [
        ":context",
        ":describe",
        ":graph_drawing",
        ":host_model",
        ":lowered_cluster",
        ":model_source",
        ":pass_runner",
        ":pipelines",
        ":replication",
        "//compiler/bridge:legalize",
        "//compiler/bridge/spmd:annotations",
        "//compiler/dialect/host:translate",
        "//compiler/expand",
        "//compiler/formats:model",
        "//compiler/formats:selection",
    ],
)

weir_cc_library(
    name = "back_end",
    pch = "mlir",
    deps = [
        ":ir_dump",
        ":lowered_cluster",
        "//compiler/codegen:compile",
        "//compiler/codegen/target",
        "//runtime/compiled:executable",
    ],
)

weir_cc_library(
    name = "input_shapes",
    pch = "mlir",
    deps = [
        ":describe",
        "//compiler/dialect/tf",
        "//compiler/formats:suggestion",
        "//runtime/core:attributes",
    ],
)

weir_cc_library(
    name = "tflite_pipeline",
    pch = "mlir",
    deps = [
        ":pipelines",
        "//compiler/lite:passes",
        "//compiler/transforms:canonicalize",
        "//compiler/transforms:control_flow_to_functions",
        "//compiler/transforms:control_flow_to_regions",
        "//compiler/transforms:decompose_resource_ops",
        "//compiler/transforms:duplicate_shared_functions",
        "//compiler/transforms:fold_constants",
        "//compiler/transforms:infer_shapes",
        "//compiler/transforms:inline_calls",
        "//compiler/transforms:tensor_arrays_to_lists",
    ],
)

weir_cc_library(
    name = "convert_tflite",
    pch = "mlir",
    deps = [
        ":context",
        ":convert",
        ":describe",
        ":input_shapes",
        ":pass_runner",
        ":tflite_pipeline",
        "//compiler/dialect/tfl",
        "//compiler/formats:model",
        "//compiler/formats/tflite:writer",
        "//compiler/lite:obstacles",
        "//compiler/lite:passes",
        "//compiler/ops:builtin_ops",
    ],
)

weir_cc_library(
    name = "convert",
    pch = "mlir",
    deps = [
        ":context",
        ":describe",
        ":input_shapes",
        ":ir_dump",
        ":pass_runner",
        ":pipelines",
        ":replication",
        "//compiler/bridge:legalize",
        "//compiler/bridge:quantized_types",
        "//compiler/bridge/spmd:annotations",
        "//compiler/expand:spell_out_symbols",
        "//compiler/formats:model",
        "//compiler/formats:portable_stablehlo",
        "//compiler/formats/graphdef:export",
        "//compiler/ops:builtin_ops",
    ],
)

weir_cc_library(
    name = "replication",
    implementation_deps = [
        ":pass_runner",
        "//compiler/bridge/spmd:replicas_to_calls",
        "//compiler/bridge/tpu:pipeline",
        "//compiler/dialect/tf",
        "//runtime/collectives:replicated_call",
    ],
    pch = "mlir",
    deps = [
        ":ir_dump",
        "//runtime/collectives:grid",
        "//runtime/executor:program",
    ],
)

weir_cc_library(
    name = "partitioned_cluster",
    implementation_deps = [
        "//compiler/bridge/spmd:annotations",
        "//compiler/bridge/spmd:exchanges",
        "//compiler/bridge/spmd:partitioner",
        "//compiler/bridge/spmd:pipeline",
        "//compiler/bridge/spmd:segments",
        "//compiler/bridge/spmd:specialization",
    ],
    pch = "mlir",
    deps = [
        ":ir_dump",
        ":lowered_cluster",
        "//compiler/bridge/sharding",
        "//compiler/bridge/spmd:auto_sharding",
        "//runtime/collectives:device_program",
        "//runtime/collectives:grid",
    ],
)
