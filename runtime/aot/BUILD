load("//tools/build:defs.bzl", "weir_cc_library")

package(default_visibility = [
    "//compiler/aot:__pkg__",
    "//runtime/aot:__subpackages__",
    "//runtime/api:__subpackages__",
])

exports_files(["library_types.h"])

weir_cc_library(
    name = "library_types",
    hdrs = [
        "library_api.h",
        "library_types.h",
    ],
)

weir_cc_library(
    name = "contents",
    deps = [
        ":library_types",
        "//runtime/compiled:program",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_library(
    name = "call_domain",
    deps = [
        "//runtime/core:extent",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "image",
    implementation_deps = ["//runtime/core:records"],
    deps = [
        ":call_domain",
        "//runtime/compiled:packing",
        "//runtime/compiled:program",
        "//runtime/executor:program",
    ],
)

weir_cc_library(
    name = "cpu_features_header",
    hdrs = ["cpu_features.h"],
)

weir_cc_library(name = "cpu_features")

weir_cc_library(
    name = "loaded_image",
    deps = [
        ":contents",
        ":cpu_features",
        ":image",
        "//runtime/compiled:executable",
        "//runtime/core:float_mode",
        "//runtime/core:thread_pool",
    ],
)

weir_cc_library(
    name = "c_tensors",
    deps = [
        ":library_types",
        "//runtime/core:tensor",
    ],
)

weir_cc_library(
    name = "signature_choice",
    deps = [":c_tensors"],
)

weir_cc_library(
    name = "instance",
    deps = [
        ":loaded_image",
        ":signature_choice",
        "//runtime/executor",
        "//runtime/kernels:resource_store",
    ],
)

# Only a compiled library may link this.
weir_cc_library(
    name = "library_api",
    srcs = [
        "embedded_files.cc",
        "library_api.cc",
        "stored_extents.cc",
    ],
    hdrs = [],
    deps = [
        ":instance",
        "//runtime/kernels:file_access",
    ],
)
