load("@weir_sdk//:sdk.bzl", "STATIC_LLVM_LIBRARIES")
load("//tools:tools.bzl", "TOOLS")
load("//tools/build:defs.bzl", "weir_cc_library")

# The link takes some seconds and writes over 100 MB, so only `wheel` and `archive` ask for it.
MANUAL = ["manual"]

weir_cc_library(
    name = "unused_back_ends",
    alwayslink = True,
)

# All of Weir, with only what it uses of LLVM and MLIR. Their archives come before their shared
# libraries on the command line, which leaves those with nothing to provide.
cc_binary(
    name = "libweir.so",
    additional_linker_inputs = ["exports.lds"],
    linkopts = STATIC_LLVM_LIBRARIES + [
        "-ldl",
        "-lrt",
        "-lzstd",
        "-Wl,--version-script=$(location exports.lds)",
        "-Wl,--icf=safe",
        "-Wl,--strip-all",
        "-Wl,-soname,libweir.so",
        "-Wl,-z,defs",
    ],
    linkshared = True,
    tags = MANUAL,
    deps = [library for _, _, library in TOOLS] + [
        ":unused_back_ends",
        "//runtime/api/c:c_api",
        "//runtime/api/python:binding",
    ],
)

[
    cc_binary(
        name = name,
        srcs = [
            ":libweir.so",
            "//tools:launcher.cc",
        ],
        local_defines = ["WEIR_TOOL=" + namespace],
        tags = MANUAL,
    )
    for name, namespace, _ in TOOLS
]

filegroup(
    name = "programs",
    srcs = [name for name, _, _ in TOOLS],
    tags = MANUAL,
)
