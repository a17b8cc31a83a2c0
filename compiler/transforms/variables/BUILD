load("//compiler/transforms:pass.bzl", "weir_pass")
load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "bound_inputs",
    pch = "mlir",
    deps = [
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_saved_model",
        "//compiler/dialect/tf_type",
    ],
)

weir_cc_library(
    name = "handle_groups",
    pch = "mlir",
    visibility = ["//visibility:private"],
    deps = [
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_saved_model",
    ],
)

weir_pass(
    name = "fold_initial_assignments",
    deps = ["//compiler/dialect/tf_saved_model"],
)

weir_pass(
    name = "freeze_global_tensors",
    deps = [
        ":bound_inputs",
        ":handle_groups",
    ],
)

weir_pass(
    name = "lower_saved_model",
    deps = [":bound_inputs"],
)

weir_pass(
    name = "optimize_global_tensors",
    deps = [
        ":bound_inputs",
        ":handle_groups",
    ],
)

weir_pass(
    name = "references_to_resources",
    deps = [":bound_inputs"],
)

weir_cc_library(
    name = "registration",
    pch = "mlir",
    deps = [
        ":fold_initial_assignments",
        ":freeze_global_tensors",
        ":lower_saved_model",
        ":optimize_global_tensors",
        ":references_to_resources",
    ],
)
