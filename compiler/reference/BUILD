load("//tools/build:defs.bzl", "weir_cc_library")

weir_cc_library(
    name = "reference",
    hdrs = ["interpreter.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//runtime/core:run_context",
        "//runtime/core:tensor",
    ],
)
