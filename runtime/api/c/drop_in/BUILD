load("//tools/build:defs.bzl", "weir_filecheck_test")

cc_binary(
    name = "drop_in",
    testonly = True,
    srcs = glob([
        "*.c",
        "*.h",
    ]) + ["//runtime/api/c:libweir_c.so"],
    copts = ["-O0"],
    deps = ["//runtime/api/c:headers"],
)

weir_filecheck_test(
    name = "drop_in_test",
    src = "drop_in.test",
    data = [
        "libtensorflow_output.txt",
        "//testdata",
    ],
    tools = [":drop_in"],
)
