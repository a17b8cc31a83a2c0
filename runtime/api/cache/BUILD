load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = [
    "//runtime/api:__subpackages__",
    "//tools/fuzz:__pkg__",
])

weir_cc_library(name = "call_table")

weir_cc_library(
    name = "shape_history",
    deps = ["//runtime/core:tensor"],
)

weir_cc_library(
    name = "background_worker",
    deps = [
        "//runtime/core:float_mode",
        "//runtime/core:status",
    ],
)

weir_cc_library(
    name = "compilation",
    deps = [
        "//compiler/driver:call_pattern",
        "//runtime/compiled:executable",
    ],
)

weir_cc_library(
    name = "model_compiler",
    deps = [
        ":compilation",
        "//compiler/driver:back_end",
        "//compiler/driver:front_end",
        "//runtime/core:float_mode",
    ],
)

weir_cc_library(
    name = "cluster_cache",
    hot = True,
    deps = [
        ":background_worker",
        ":call_table",
        ":compilation",
        ":model_compiler",
        ":shape_history",
        ":stop_flag",
        "//runtime/api:session_options",
    ],
)

weir_cc_library(
    name = "digest",
    pch = "mlir",
)

weir_cc_library(
    name = "cache_key",
    # The build ID stands for the compiler's version.
    linkopts = ["-Wl,--build-id"],
    deps = [
        ":digest",
        "//compiler/formats:model_files",
        "//compiler/formats:selection",
        "//compiler/formats/files:mapped_file",
    ],
)

weir_cc_library(
    name = "disk_cache",
    deps = [
        ":digest",
        "//compiler/formats/files:mapped_file",
        "//compiler/formats/files:output_file",
        "//runtime/core:byte_stream",
    ],
)

weir_cc_library(
    name = "stored_model",
    deps = [
        ":compilation",
        "//compiler/driver:back_end",
        "//compiler/driver:host_model",
    ],
)

weir_cc_library(
    name = "engine_check",
    deps = [
        ":model_compiler",
        "//compiler/driver:cluster_prefixes",
        "//compiler/reference:difference",
        "//runtime/executor",
    ],
)

weir_cc_library(
    name = "model_cache",
    deps = [
        ":background_worker",
        ":cache_key",
        ":cluster_cache",
        ":disk_cache",
        ":engine_check",
        ":model_compiler",
        ":stored_model",
        "//runtime/executor",
    ],
)

weir_cc_library(
    name = "stop_flag",
    deps = ["//runtime/core:run_context"],
)

weir_cc_test(
    name = "cache_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":call_table",
        ":digest",
        ":disk_cache",
        ":shape_history",
        ":stop_flag",
    ],
)
