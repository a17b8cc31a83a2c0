package(default_visibility = ["//visibility:public"])

cc_binary(
    name = "weir-opt",
    deps = ["//tools/weir_opt:main"],
)

cc_binary(
    name = "weir",
    deps = ["//tools/cli:main"],
)

cc_binary(
    name = "weir-translate",
    deps = ["//tools/weir_translate:main"],
)
