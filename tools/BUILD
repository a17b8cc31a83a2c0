load(":tools.bzl", "TOOLS")

package(default_visibility = ["//visibility:public"])

exports_files(["launcher.cc"])

[
    cc_binary(
        name = name,
        srcs = ["launcher.cc"],
        local_defines = ["WEIR_TOOL=" + namespace],
        deps = [library],
    )
    for name, namespace, library in TOOLS
]
