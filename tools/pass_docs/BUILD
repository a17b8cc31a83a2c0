sh_binary(
    name = "pass_docs",
    srcs = ["pass_docs.sh"],
    data = ["//tools:weir-opt"],
)

sh_test(
    name = "page_is_current_test",
    srcs = ["//tools/op_docs:page_is_current_test.sh"],
    args = [
        "$(rootpath :pass_docs.sh)",
        "$(rootpath //:docs/pass-reference.md)",
    ],
    data = [
        "pass_docs.sh",
        "//:docs/pass-reference.md",
        "//tools:weir-opt",
    ],
)
