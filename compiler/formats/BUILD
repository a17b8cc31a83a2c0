load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "selection",
    visibility = ["//visibility:public"],
)

weir_cc_library(
    name = "suggestion",
    deps = [
        "//runtime/core:text",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "model_files",
    deps = [
        ":suggestion",
        "//runtime/core:status",
        "//third_party/llvm",
    ],
)

weir_cc_library(
    name = "signature",
    deps = ["//runtime/core:dtype"],
)

weir_cc_library(
    name = "variable_pipeline",
    pch = "mlir",
    deps = [
        "//compiler/support:diagnostics",
        "//compiler/transforms/variables:fold_initial_assignments",
        "//compiler/transforms/variables:freeze_global_tensors",
        "//compiler/transforms/variables:lower_saved_model",
        "//compiler/transforms/variables:optimize_global_tensors",
        "//compiler/transforms/variables:references_to_resources",
    ],
)

weir_cc_library(
    name = "mlir_text",
    pch = "mlir",
    deps = [
        ":mlir_limits",
        "//compiler/formats/files:text_file",
        "//compiler/support:diagnostics",
    ],
)

weir_cc_library(
    name = "model",
    srcs = [
        "graph_model.cc",
        "graph_model.h",
        "lite_model.cc",
        "lite_model.h",
        "mlir_model.cc",
        "mlir_model.h",
        "model.cc",
    ],
    pch = "protobuf",
    deps = [
        ":mlir_text",
        ":model_files",
        ":selection",
        ":signature",
        ":suggestion",
        ":unpacked_model",
        ":variable_pipeline",
        "//compiler/formats/checkpoint:layout",
        "//compiler/formats/checkpoint:sorted_table",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:foreign_files",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/saved_model:import",
        "//compiler/formats/saved_model:saved_state",
        "//compiler/formats/saved_model:select",
        "//compiler/formats/tflite:reader",
        "//compiler/lite/raise",
    ],
)

weir_cc_library(
    name = "portable_stablehlo",
    pch = "mlir",
    deps = ["//compiler/support:tensor_attribute"],
)

weir_cc_library(
    name = "unpacked_model",
    deps = [
        ":suggestion",
        "//compiler/formats/files:error_context",
        "//compiler/formats/files:foreign_files",
        "//compiler/formats/files:gzip",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:output_file",
        "//compiler/formats/files:tar",
        "//compiler/formats/files:temporary_folder",
        "//compiler/formats/files:zip",
    ],
)

weir_cc_library(
    name = "mlir_limits",
    implementation_deps = ["//runtime/core:max_rank"],
    pch = "mlir",
    deps = ["//runtime/core:tensor"],
)

weir_cc_test(
    name = "unpacked_model_test",
    deps = [":unpacked_model"],
)
