load("//tools/build:defs.bzl", "weir_cc_library")

filegroup(
    name = "header_files",
    srcs = glob(["include/**/*.h"]),
    visibility = ["//visibility:public"],
)

exports_files(["exports.lds"])

cc_library(
    name = "headers",
    hdrs = [":header_files"],
    includes = ["include"],
    visibility = ["//visibility:public"],
)

weir_cc_library(
    name = "border",
    deps = [
        ":headers",
        "//runtime/core:status",
    ],
    alwayslink = True,
)

weir_cc_library(
    name = "tensors",
    srcs = [
        "strings.cc",
        "tensors.cc",
    ],
    deps = [
        ":border",
        "//runtime/core:attributes",
        "//runtime/core:memory",
    ],
    alwayslink = True,
)

# The whole API, to link statically.
cc_library(
    name = "c_api",
    visibility = ["//visibility:public"],
    deps = [":tensors"],
)

cc_binary(
    name = "libweir_c.so",
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,-soname,libweir_c.so",
        "-Wl,-z,defs",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [":c_api"],
)
