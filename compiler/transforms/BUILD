load("//tools/build:defs.bzl", "weir_cc_library")
load(":pass.bzl", "weir_pass")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "pass",
    pch = "mlir",
    deps = [
        "//compiler/dialect/stablehlo",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/dialect/tf_executor",
    ],
)

weir_pass(
    name = "batch_matmul_to_einsum",
    deps = [
        "//compiler/transforms/rewriting:batch_matmul",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "break_up_islands",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:effect_order",
        "//compiler/transforms/rewriting:islands",
    ],
)

weir_pass(
    name = "coarsen_islands",
    deps = [
        "//compiler/dialect/tf_executor",
        "//compiler/transforms/dataflow:nodes",
    ],
)

weir_pass(
    name = "control_flow_to_functions",
    deps = ["//compiler/transforms/rewriting:control_flow_forms"],
)

weir_pass(
    name = "control_flow_to_regions",
    deps = ["//compiler/transforms/rewriting:control_flow_forms"],
)

weir_pass(
    name = "decompose_resource_ops",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/optimizers:steps",
        "//compiler/transforms/optimizers:term",
        "//compiler/transforms/rewriting:tf_builder",
        "//runtime/core:dtype",
    ],
)

weir_pass(
    name = "decompose_stacks",
    deps = ["//compiler/transforms/containers:list_decomposition"],
)

weir_pass(
    name = "decompose_tensor_arrays",
    deps = ["//compiler/transforms/containers:list_decomposition"],
)

weir_pass(
    name = "decompose_tensor_lists",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/containers:exposure",
        "//compiler/transforms/containers:list_decomposition",
        "//compiler/transforms/containers:list_ops",
    ],
)

weir_pass(
    name = "device_attribute_to_launch",
    deps = ["//compiler/transforms/rewriting:launch"],
)

weir_pass(
    name = "duplicate_shared_functions",
    deps = [
        "//compiler/transforms/rewriting:call_graph",
        "//compiler/transforms/rewriting:function_factory",
    ],
)

weir_pass(
    name = "executor_to_functional",
    deps = ["//compiler/dialect/tf_executor"],
)

weir_pass(
    name = "expand_einsum",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "form_device_clusters",
    deps = [
        "//compiler/dialect/tf_executor",
        "//compiler/transforms/rewriting:launch",
    ],
)

weir_pass(
    name = "functional_to_executor",
    deps = ["//compiler/dialect/tf_executor"],
)

weir_pass(
    name = "functionalize_control_flow",
    deps = [
        "//compiler/dialect/tf_executor",
        "//compiler/transforms/dataflow:conditions",
        "//compiler/transforms/dataflow:loops",
        "//compiler/transforms/rewriting:control_flow_forms",
    ],
)

weir_pass(
    name = "fuse_batch_norm_activation",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "inline_calls",
    deps = [
        "//compiler/transforms/rewriting:call_graph",
        "//compiler/transforms/rewriting:inlining",
    ],
)

weir_pass(
    name = "launch_to_device_attribute",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:islands",
        "//compiler/transforms/rewriting:launch",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_pass(
    name = "lift_resource_ops",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/containers:callee_lifting",
        "//compiler/transforms/containers:variable_lifting",
        "//compiler/transforms/rewriting:call_graph",
        "//compiler/transforms/rewriting:control_flow_forms",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_pass(
    name = "promote_resources_to_args",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/containers:variable_lifting",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_pass(
    name = "prune_graph",
    deps = ["//compiler/dialect/tf_executor"],
)

weir_pass(
    name = "canonicalize",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_pass(
    name = "fold_constants",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/ops:evaluation",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_pass(
    name = "fold_hook",
    deps = [
        ":canonicalize",
        ":fold_constants",
        "//compiler/dialect/stablehlo",
        "//compiler/dialect/tf",
    ],
)

weir_pass(
    name = "infer_shapes",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/transforms/analysis:module_facts",
        "//compiler/transforms/analysis:node_facts",
        "//compiler/transforms/rewriting:commutation",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_pass(
    name = "region_patterns",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_device",
        "//compiler/transforms/rewriting:commutation",
        "//compiler/transforms/rewriting:replace_value",
    ],
)

weir_pass(
    name = "tensor_arrays_to_lists",
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_type",
        "//compiler/transforms/containers:exposure",
        "//compiler/transforms/containers:list_conversion",
    ],
)

weir_pass(
    name = "unroll_batch_matmul",
    deps = [
        "//compiler/transforms/rewriting:batch_matmul",
        "//compiler/transforms/rewriting:replace_value",
        "//compiler/transforms/rewriting:tf_builder",
    ],
)

weir_cc_library(
    name = "registration",
    pch = "mlir",
    # Every pass, by the name of its test.
    deps = [test.removeprefix("tests/").removesuffix(".mlir") for test in glob(["tests/*.mlir"])],
)
