package(default_visibility = ["//visibility:public"])

filegroup(
    name = "testdata",
    testonly = True,
    srcs = glob(["*/**"]),
)
