load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(
    name = "program",
    implementation_deps = ["//runtime/core:records"],
    deps = [
        "//runtime/core:byte_stream",
        "//runtime/core:extent",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "packing",
    hot = True,
    deps = [
        "//runtime/core:float16",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "arena_plan",
    visibility = ["//visibility:private"],
)

weir_cc_library(
    name = "workspace",
    visibility = ["//visibility:private"],
    deps = [
        ":arena_plan",
        ":program",
        "//runtime/core:memory",
    ],
)

weir_cc_library(
    name = "executable",
    hot = True,
    deps = [
        ":program",
        ":workspace",
        "//runtime/core:float_mode",
        "//runtime/core:idle_pool",
        "//runtime/core:run_context",
        "//runtime/core:thread_pool",
    ],
)

weir_cc_test(
    name = "arena_plan_test",
    deps = [":arena_plan"],
)
