package(default_visibility = ["//visibility:public"])

filegroup(
    name = "testdata",
    testonly = True,
    srcs = glob(["*/**"]),
)

[
    filegroup(
        name = name + "_model",
        testonly = True,
        srcs = glob([name + "/model/**"]),
    )
    for name in [
        "counter",
        "vocabulary",
    ]
]
