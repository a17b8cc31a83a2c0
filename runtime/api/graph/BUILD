load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "workspace",
    deps = [
        "//compiler/ops:builtin_ops",
        "//runtime/api:file_grants",
        "//runtime/api:session",
        "//runtime/core:thread_pool",
        "//runtime/kernels:resource_store",
    ],
)

weir_cc_library(
    name = "plan",
    pch = "protobuf",
    visibility = ["//visibility:private"],
    deps = [
        ":workspace",
        "//compiler/dialect/tf_saved_model",
        "//compiler/driver:model_source",
        "//compiler/formats:variable_pipeline",
        "//compiler/formats/graphdef:import",
        "//compiler/formats/saved_model:saved_state",
        "//compiler/support:diagnostics",
        "//runtime/api:inputs",
        "//runtime/api/cache:model_cache",
        "//runtime/core:float_mode",
        "//runtime/kernels/state:variable",
    ],
)

weir_cc_library(
    name = "plan_cache",
    visibility = ["//visibility:private"],
    deps = [":plan"],
)

weir_cc_library(
    name = "graph_session",
    deps = [
        ":plan_cache",
        "//compiler/graph",
    ],
)

weir_cc_library(
    name = "partial_run",
    deps = [":graph_session"],
)

weir_cc_library(
    name = "op_runner",
    pch = "protobuf",
    deps = [
        ":plan_cache",
        "//compiler/graph",
        "//compiler/ops:evaluation",
        "//runtime/core:float_mode",
    ],
)

weir_cc_library(
    name = "saved_model",
    pch = "protobuf",
    deps = [
        ":graph_session",
        ":op_runner",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/saved_model:saved_state",
        "//compiler/graph:import",
        "//runtime/kernels:handles",
        "//runtime/kernels/state:variable",
    ],
)

weir_cc_library(
    name = "gradient_checker",
    deps = [
        ":graph_session",
        "//compiler/gradients:backpropagation",
    ],
)

weir_cc_test(
    name = "graph_test",
    srcs = glob(["*_test.cc"]) + [
        "gradient_cases.cc",
        "gradient_cases.h",
    ],
    deps = [
        ":gradient_checker",
        ":op_runner",
        ":partial_run",
        "//compiler/formats/proto:graph_proto",
        "//compiler/gradients:rules",
        "//compiler/graph:function",
        "//compiler/graph:import",
    ],
)
