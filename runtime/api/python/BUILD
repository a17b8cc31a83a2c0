load("//tools/build:defs.bzl", "weir_cc_library")

weir_cc_library(
    name = "binding",
    visibility = ["//tools/package:__pkg__"],
    deps = [
        "//compiler/formats/files:error_context",
        "//runtime/api:array_conversion",
        "//runtime/api:session",
    ],
    alwayslink = True,
)
