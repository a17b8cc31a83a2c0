load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

# Nothing may link this: it would clash with libstdc++.
weir_cc_library(
    name = "portable",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = ["architecture.h"],
    visibility = ["//compiler/aot:__pkg__"],
    deps = ["//runtime/aot:cpu_features_header"],
)

weir_cc_test(
    name = "containers_test",
    srcs = [
        "containers.cc",
        "containers_test.cc",
    ],
)
