load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "program",
    srcs = [
        "program.cc",
        "program_encoding.cc",
    ],
    implementation_deps = ["//runtime/core:records"],
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:byte_stream",
        "//runtime/core:status",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "executor",
    hdrs = [
        "executor.h",
        "wave_timer.h",
    ],
    hot = True,
    deps = [
        ":program",
        "//runtime/core:idle_pool",
        "//runtime/core:quantized_storage",
        "//runtime/core:run_context",
        "//runtime/core:thread_pool",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_test(
    name = "executor_test",
    deps = [":executor"],
)
