load("//tools/build:defs.bzl", "weir_cc_binary")

exports_files(["page_is_current_test.sh"])

weir_cc_binary(
    name = "op_docs",
    srcs = ["main.cc"],
    deps = [
        "//compiler/ops:builtin_ops",
        "//runtime/core:status",
    ],
)

sh_test(
    name = "page_is_current_test",
    srcs = ["page_is_current_test.sh"],
    args = [
        "$(rootpath :op_docs)",
        "$(rootpath //:docs/ops.md)",
    ],
    data = [
        ":op_docs",
        "//:docs/ops.md",
    ],
)
