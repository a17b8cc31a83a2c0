load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//visibility:public"])

weir_cc_library(name = "idle_pool")

weir_cc_library(name = "text")

weir_cc_library(
    name = "status",
    deps = [":text"],
)

weir_cc_library(name = "dtype")

weir_cc_library(
    name = "float16",
    hot = True,
)

weir_cc_library(name = "float_mode")

weir_cc_library(name = "peak_memory")

weir_cc_library(
    name = "memory",
    deps = [
        ":status",
        ":system_file",
    ],
)

weir_cc_library(
    name = "tensor",
    hot = True,
    deps = [
        ":dtype",
        ":float16",
        ":memory",
        ":status",
    ],
)

weir_cc_library(
    name = "quantized_storage",
    deps = [
        ":dtype",
        ":tensor",
    ],
)

weir_cc_library(
    name = "attributes",
    deps = [":tensor"],
)

weir_cc_library(
    name = "extent",
    deps = [":status"],
)

weir_cc_library(
    name = "thread_pool",
    hot = True,
    deps = [
        ":float_mode",
        ":memory",
        ":system_file",
    ],
)

weir_cc_library(
    name = "run_context",
    deps = [":status"],
)

weir_cc_library(
    name = "byte_stream",
    deps = [
        ":extent",
        ":memory",
        ":tensor",
    ],
)

weir_cc_library(
    name = "records",
    deps = [":byte_stream"],
)

weir_cc_library(
    name = "max_rank",
)

weir_cc_library(
    name = "system_file",
)

weir_cc_test(
    name = "core_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":attributes",
        ":byte_stream",
        ":extent",
        ":tensor",
        ":thread_pool",
    ],
)
