load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

weir_cc_library(
    name = "session_options",
    visibility = ["//visibility:public"],
)

weir_cc_library(
    name = "inputs",
    visibility = ["//runtime/api:__subpackages__"],
    deps = [
        "//compiler/driver:description",
        "//compiler/formats:suggestion",
        "//runtime/core:attributes",
    ],
)

weir_cc_library(
    name = "session",
    srcs = [
        "library_session.cc",
        "session.cc",
    ],
    hdrs = [
        "library_session.h",
        "session.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":file_grants",
        ":inputs",
        ":library_file",
        ":saved_variables",
        ":session_options",
        "//compiler/driver:description",
        "//compiler/driver:front_end",
        "//compiler/formats:model_files",
        "//compiler/formats:selection",
        "//compiler/formats:suggestion",
        "//compiler/formats:unpacked_model",
        "//compiler/ops:builtin_ops",
        "//runtime/aot:c_tensors",
        "//runtime/api/cache:model_cache",
        "//runtime/api/devices:device_runner",
        "//runtime/core:float_mode",
        "//runtime/core:run_context",
        "//runtime/core:thread_pool",
        "//runtime/executor",
        "//runtime/kernels:resource_store",
    ],
)

weir_cc_library(
    name = "library_file",
    linkopts = ["-ldl"],
    pch = "mlir",
    deps = [
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:temporary_folder",
        "//runtime/aot:library_types",
    ],
)

weir_cc_library(
    name = "file_grants",
    visibility = ["//runtime/api:__subpackages__"],
    deps = [
        ":session_options",
        "//compiler/formats/checkpoint",
        "//compiler/formats/checkpoint:checkpoint_writer",
        "//runtime/kernels:file_access",
    ],
)

weir_cc_library(
    name = "saved_variables",
    pch = "mlir",
    deps = [
        "//compiler/driver:context",
        "//compiler/formats:model",
        "//compiler/formats/checkpoint",
        "//compiler/formats/checkpoint:checkpoint_writer",
        "//compiler/formats/checkpoint:layout",
        "//compiler/ops:builtin_ops",
        "//runtime/executor:program",
        "//runtime/kernels:handles",
        "//runtime/kernels:resource_store",
        "//runtime/kernels/state:table",
        "//runtime/kernels/state:variable",
    ],
)

weir_cc_library(
    name = "custom_ops",
    visibility = ["//visibility:public"],
    deps = [
        ":session",
        "//compiler/builder",
        "//compiler/formats/files:error_context",
        "//compiler/ops:builtin_ops",
        "//compiler/ops:lowering",
        "//compiler/ops:shape_inference",
    ],
)

weir_cc_library(
    name = "array_conversion",
    visibility = ["//visibility:public"],
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "session_testing",
    testonly = True,
    pch = "test",
    visibility = [
        "//compiler/aot:__pkg__",
        "//runtime/api:__subpackages__",
    ],
    deps = [
        ":session",
        "//third_party/googletest",
    ],
)

weir_cc_test(
    name = "session_test",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["allocation_test.cc"],
    ),
    data = ["//testdata"],
    deps = [
        ":custom_ops",
        ":session",
        ":session_testing",
        "//compiler/formats/checkpoint:checkpoint_writer",
    ],
)

# Apart from the others, since it replaces operator new.
weir_cc_test(
    name = "allocation_test",
    srcs = ["allocation_test.cc"],
    deps = [
        ":session",
        ":session_testing",
    ],
)
