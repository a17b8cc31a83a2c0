load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "meta_graph",
    pch = "protobuf",
    deps = [
        "//compiler/formats:model_files",
        "//compiler/formats:signature",
        "//compiler/formats:suggestion",
        "//compiler/formats/graphdef:graph",
        "//compiler/formats/proto:parse",
    ],
)

weir_cc_library(
    name = "select",
    pch = "protobuf",
    deps = [
        ":meta_graph",
        "//compiler/formats:selection",
        "//compiler/formats/graphdef:import",
    ],
)

weir_cc_library(
    name = "restore_plan",
    pch = "protobuf",
    deps = [
        "//compiler/formats/checkpoint:layout",
        "//compiler/formats/graphdef:graph",
    ],
)

weir_cc_library(
    name = "saved_state",
    pch = "protobuf",
    deps = [
        ":meta_graph",
        ":restore_plan",
        "//compiler/dialect/tf",
        "//compiler/dialect/tf_executor",
        "//compiler/dialect/tf_saved_model",
        "//compiler/formats/checkpoint",
    ],
)

weir_cc_library(
    name = "import",
    pch = "protobuf",
    deps = [
        ":meta_graph",
        ":saved_state",
        "//compiler/formats:variable_pipeline",
        "//compiler/formats/graphdef:import",
    ],
)
