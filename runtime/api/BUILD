load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "session_options",
    visibility = ["//visibility:public"],
)

weir_cc_library(
    name = "inputs",
    deps = [
        "//compiler/driver:description",
        "//runtime/core:attributes",
    ],
)

weir_cc_library(
    name = "session",
    visibility = ["//visibility:public"],
    deps = [
        ":inputs",
        ":session_options",
        "//compiler/driver:description",
        "//compiler/driver:front_end",
        "//compiler/formats:model_files",
        "//compiler/formats:selection",
        "//compiler/ops:builtin_ops",
        "//runtime/api/cache:model_cache",
        "//runtime/core:float_mode",
        "//runtime/core:run_context",
        "//runtime/core:thread_pool",
        "//runtime/executor",
        "//runtime/kernels:resource_store",
    ],
)

weir_cc_test(
    name = "session_test",
    srcs = glob(["*_test.cc"]) + [
        "session_testing.cc",
        "session_testing.h",
    ],
    deps = [":session"],
)
