load("//compiler/transforms:pass.bzl", "weir_pass")
load("//tools/build:defs.bzl", "weir_cc_library", "weir_filecheck_test", "weir_proto_library")

# The TPU bridge. Its passes are reached through :pipeline.

weir_cc_library(
    name = "pipeline",
    pch = "mlir",
    visibility = ["//third_party:compiler_side"],
    deps = [
        ":annotate_replication",
        ":attributes",
        ":canonicalize_attributes",
        ":clean_up_cluster_attributes",
        ":compile_and_execute",
        ":convert_partitioned_ops",
        ":decompose_resource_ops_in_clusters",
        ":extract_head_and_tail",
        ":extract_host_ops",
        ":form_clusters",
        ":hoist_replicate_invariants",
        ":identify_shardings",
        ":mark_host_ops",
        ":merge_variables_with_execute",
        ":outline_clusters",
        ":parallel_execute_to_islands",
        ":partition_variables",
        ":pass_declarations",
        ":read_written_variables",
        ":reformat_variables",
        ":reorder_partitioned_inputs",
        ":replicate_to_islands",
        ":sink_constants",
        ":validate_inputs",
        "//compiler/transforms:break_up_islands",
        "//compiler/transforms:control_flow_to_functions",
        "//compiler/transforms:control_flow_to_regions",
        "//compiler/transforms:duplicate_shared_functions",
        "//compiler/transforms:executor_to_functional",
        "//compiler/transforms:functional_to_executor",
        "//compiler/transforms:infer_shapes",
        "//compiler/transforms:launch_to_device_attribute",
        "//compiler/transforms:lift_resource_ops",
        "//compiler/transforms:prune_graph",
    ],
)

weir_filecheck_test(
    name = "pipeline_test",
    src = "tests/pipeline.mlir",
)

weir_cc_library(
    name = "pass_declarations",
    hdrs = ["passes.h"],
    pch = "mlir",
)

weir_pass(
    name = "annotate_replication",
    deps = [
        ":attributes",
        ":cluster_calls",
        ":groups",
        ":pass_declarations",
        "//compiler/dialect/tf",
    ],
)

weir_pass(
    name = "canonicalize_attributes",
    deps = [
        ":attributes",
        ":device_name",
        ":pass_declarations",
        "//compiler/transforms/rewriting:launch",
    ],
)

weir_pass(
    name = "clean_up_cluster_attributes",
    deps = [
        ":attributes",
        ":pass_declarations",
        ":reachable",
        "//compiler/dialect/tf_device",
    ],
)

weir_pass(
    name = "compile_and_execute",
    deps = [
        ":attributes",
        ":cluster_calls",
        ":compile_metadata",
        ":core_ports",
        ":module_text",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:call_graph",
        "//compiler/transforms/rewriting:launch",
    ],
)

weir_pass(
    name = "convert_partitioned_ops",
    deps = [
        ":attributes",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "decompose_resource_ops_in_clusters",
    deps = [
        ":pass_declarations",
        ":reachable",
        "//compiler/transforms:decompose_resource_ops",
    ],
)

weir_pass(
    name = "extract_head_and_tail",
    deps = [
        ":device_assignment",
        ":groups",
        ":host_marks",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:effect_order",
    ],
)

weir_pass(
    name = "extract_host_ops",
    deps = [
        ":device_assignment",
        ":host_marks",
        ":host_mover",
        ":pass_declarations",
    ],
)

weir_pass(
    name = "form_clusters",
    deps = [
        ":attributes",
        ":groups",
        ":pass_declarations",
        ":replication",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:effect_order",
    ],
)

weir_pass(
    name = "hoist_replicate_invariants",
    deps = [
        ":attributes",
        ":groups",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:launch",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "identify_shardings",
    deps = [
        ":attributes",
        ":cluster_calls",
        ":pass_declarations",
        ":sharding_search",
        "//compiler/bridge/sharding:encoding",
        "//compiler/dialect/tf",
    ],
)

weir_pass(
    name = "mark_host_ops",
    deps = [
        ":attributes",
        ":host_marks",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/dialect/tf_type",
        "//compiler/ops:op_table",
        "//compiler/transforms/rewriting:control_flow_forms",
    ],
)

weir_pass(
    name = "merge_variables_with_execute",
    deps = [
        ":attributes",
        ":cluster_calls",
        ":groups",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:resource_uses",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "outline_clusters",
    deps = [
        ":attributes",
        ":pass_declarations",
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:function_factory",
    ],
)

weir_pass(
    name = "parallel_execute_to_islands",
    deps = [
        ":branch_islands",
        ":pass_declarations",
        "//compiler/dialect/tf_device",
    ],
)

weir_pass(
    name = "partition_variables",
    deps = [
        ":attributes",
        ":cluster_calls",
        ":groups",
        ":pass_declarations",
        "//compiler/bridge/sharding:encoding",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "read_written_variables",
    deps = [
        ":cluster_calls",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:function_factory",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "reformat_variables",
    deps = [
        ":attributes",
        ":compile_metadata",
        ":groups",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:launch",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
        "//runtime/kernels/text:hashes",
    ],
)

weir_pass(
    name = "reorder_partitioned_inputs",
    deps = [
        ":attributes",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "replicate_to_islands",
    deps = [
        ":attributes",
        ":branch_islands",
        ":device_name",
        ":groups",
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "sink_constants",
    deps = [
        ":pass_declarations",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
    ],
)

weir_pass(
    name = "validate_inputs",
    deps = [
        ":attributes",
        ":pass_declarations",
        "//compiler/bridge/sharding:encoding",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:launch",
        "//runtime/kernels/text:wire_format",
    ],
)

weir_proto_library(
    name = "metadata_proto",
    srcs = ["metadata.proto"],
    imports = ["//compiler/formats/proto:graph.proto"],
    deps = ["//compiler/formats/proto:graph_proto"],
)

weir_cc_library(
    name = "attributes",
    pch = "mlir",
    deps = [
        ":device_name",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:launch",
    ],
)

weir_cc_library(
    name = "branch_islands",
    pch = "mlir",
    deps = [
        ":attributes",
        "//compiler/dialect/tf_executor",
        "//compiler/transforms/rewriting:islands",
    ],
)

weir_cc_library(
    name = "cluster_calls",
    pch = "mlir",
    deps = [
        ":attributes",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:launch",
    ],
)

weir_cc_library(
    name = "compile_metadata",
    pch = "protobuf",
    deps = [
        ":attributes",
        ":device_assignment",
        ":metadata_proto",
        "//compiler/bridge/sharding",
        "//compiler/bridge/sharding:encoding",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//runtime/kernels/text:hashes",
    ],
)

weir_cc_library(
    name = "core_ports",
    pch = "mlir",
    deps = [
        ":attributes",
        ":groups",
        ":tiling",
        "//compiler/bridge/sharding",
        "//compiler/bridge/sharding:encoding",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "device_assignment",
    pch = "mlir",
    deps = [
        ":attributes",
        ":device_name",
        "//compiler/dialect/tf_device",
        "//runtime/core:status",
        "//runtime/kernels/text:wire_format",
    ],
)

weir_cc_library(
    name = "device_name",
    pch = "mlir",
)

weir_cc_library(
    name = "groups",
    pch = "mlir",
    deps = ["//compiler/dialect/tf_device"],
)

weir_cc_library(
    name = "host_channel",
    pch = "mlir",
    deps = [
        ":attributes",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "host_marks",
    pch = "mlir",
    deps = [":attributes"],
)

weir_cc_library(
    name = "host_mover",
    pch = "mlir",
    deps = [
        ":groups",
        ":host_channel",
        ":host_marks",
        ":module_text",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/rewriting:launch",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "module_text",
    pch = "mlir",
)

weir_cc_library(
    name = "reachable",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:call_graph",
    ],
)

weir_cc_library(
    name = "replication",
    pch = "mlir",
    deps = [
        ":attributes",
        ":groups",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
    ],
)

weir_cc_library(
    name = "sharding_search",
    pch = "mlir",
    deps = [
        ":attributes",
        ":device_name",
        "//compiler/bridge/sharding:encoding",
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:launch",
    ],
)

weir_cc_library(
    name = "tiling",
    pch = "mlir",
    deps = [
        ":groups",
        "//compiler/bridge/sharding",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)
