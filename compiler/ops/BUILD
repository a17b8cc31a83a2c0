load("//tools/build:defs.bzl", "weir_cc_library", "weir_cc_test")

package(default_visibility = ["//third_party:compiler_side"])

weir_cc_library(
    name = "op_table",
    srcs = [
        "op_def.cc",
        "op_table.cc",
        "signature.cc",
        "signature_parser.cc",
    ],
    hdrs = [
        "op_def.h",
        "op_table.h",
        "signature.h",
    ],
    deps = [
        "//runtime/core:attributes",
        "//runtime/core:status",
        "//runtime/kernels:kernel",
    ],
)

weir_cc_library(
    name = "tensor_facts",
    implementation_deps = ["//runtime/core:max_rank"],
    deps = ["//runtime/core:attributes"],
)

weir_cc_library(
    name = "shape_inference",
    deps = [
        ":op_table",
        ":tensor_facts",
    ],
)

weir_cc_library(
    name = "lowering",
    implementation_deps = [
        "//runtime/core:max_rank",
        "//runtime/core:quantized_storage",
    ],
    deps = [
        ":op_table",
        "//compiler/builder",
    ],
)

weir_cc_library(
    name = "evaluation",
    implementation_deps = ["//runtime/core:quantized_storage"],
    pch = "mlir",
    deps = [
        ":lowering",
        "//compiler/builder",
        "//compiler/dialect/stablehlo",
        "//compiler/reference",
    ],
)

weir_cc_library(
    name = "fact_inference",
    pch = "mlir",
    deps = [
        ":evaluation",
        ":lowering",
        ":shape_inference",
        "//compiler/builder",
    ],
)

weir_cc_library(
    name = "list_buffer",
    deps = [":lowering"],
)

weir_cc_library(
    name = "elementwise",
    deps = [
        ":lowering",
        ":shape_inference",
    ],
)

weir_cc_library(
    name = "operands",
    deps = [
        ":lowering",
        ":tensor_facts",
    ],
)

weir_cc_library(
    name = "slice_notation",
    deps = [
        "//compiler/builder:shape",
        "//runtime/core:attributes",
    ],
)

weir_cc_library(
    name = "sliding_window",
    deps = [":lowering"],
)

# Each family is NAME.cc, with what it needs besides the table, lowerings and shape functions.
FAMILIES = {
    "activation": [
        ":elementwise",
        "//compiler/algorithms:precision",
    ],
    "arithmetic": [
        ":elementwise",
        "//compiler/algorithms:float_bits",
        "//compiler/algorithms:precision",
    ],
    "audio": [
        "//runtime/kernels/audio:spectrum",
        "//runtime/kernels/audio:wav",
    ],
    "binning": [
        "//compiler/algorithms:precision",
        "//compiler/algorithms:rows",
    ],
    "bitwise": [":elementwise"],
    "blocks": [
        ":sliding_window",
        ":operands",
    ],
    "checkpoints": ["//runtime/kernels/state:checkpoints"],
    "collectives": ["//runtime/kernels/state:collective"],
    "comparison": [":elementwise"],
    "concatenation": [":operands"],
    "containers": [
        "//runtime/kernels/state:tensor_array",
        "//runtime/kernels/state:variants",
    ],
    "control_flow": [":list_buffer"],
    "conversion": [
        ":elementwise",
        "//compiler/algorithms:float_bits",
        "//compiler/algorithms:precision",
    ],
    "convolution": [
        "//compiler/algorithms:precision",
        ":sliding_window",
    ],
    "diagnostics": ["//runtime/kernels/text:printing"],
    "diagonal": [],
    "fourier": [],
    "generator": [
        ":operands",
        "//compiler/algorithms:precision",
    ],
    "host_forms": [
        "//runtime/kernels/array:gather",
        "//runtime/kernels/array:joining",
        "//runtime/kernels/array:rearranging",
        "//runtime/kernels/array:reshaping",
        "//runtime/kernels/array:selection",
        "//runtime/kernels/array:slicing",
        "//runtime/kernels/state:lists",
        "//runtime/kernels/state:variants",
        "//runtime/kernels/text:join",
        "//runtime/kernels/text:strings",
    ],
    "identity": [],
    "image_codec": ["//runtime/kernels/image:codecs"],
    "image_color": ["//compiler/algorithms:precision"],
    "image_resize": [],
    "index_arithmetic": [
        ":operands",
        "//compiler/algorithms:rows",
    ],
    "indexing": [
        ":operands",
        "//compiler/algorithms:rows",
    ],
    "layout": [
        ":operands",
        "//compiler/algorithms:rows",
    ],
    "linear_algebra": [
        "//compiler/algorithms:precision",
        "//runtime/kernels/linear_algebra:factorization",
    ],
    "lite_quantization": [
        ":sliding_window",
        "//compiler/algorithms:quantized_product",
    ],
    "lite_recurrence": ["//compiler/algorithms:quantized_product"],
    "lookup": [
        "//runtime/kernels/state:asset_files",
        "//runtime/kernels/state:lookup",
    ],
    "matrix_product": ["//compiler/algorithms:precision"],
    "normalization": [
        "//compiler/algorithms:precision",
        ":sliding_window",
    ],
    "padding": [":operands"],
    "parsing": [
        "//runtime/kernels/text:conversion",
        "//runtime/kernels/text:example",
        "//runtime/kernels/text:tensor_proto",
    ],
    "pooling": [
        "//compiler/algorithms:precision",
        ":sliding_window",
    ],
    "ragged": [
        "//runtime/kernels/sparse:cross",
        "//runtime/kernels/sparse:ragged",
    ],
    "random": ["//runtime/kernels/random:sampling"],
    "range_quantization": ["//compiler/algorithms:precision"],
    "ranking": ["//compiler/algorithms:ranking"],
    "recurrent_cell": ["//compiler/algorithms:precision"],
    "reduction": [
        ":operands",
        "//compiler/algorithms:precision",
        "//compiler/algorithms:scan",
    ],
    "replication": [
        "//compiler/bridge/sharding:encoding",
        "//compiler/builder:collectives",
        "//runtime/collectives:replicated_call",
    ],
    "selection": [
        "//runtime/kernels/array:joining",
        "//runtime/kernels/array:non_max_suppression",
        "//runtime/kernels/array:segment",
        "//runtime/kernels/array:selection",
        "//runtime/kernels/array:unique",
    ],
    "shape": [],
    "slicing": [
        ":operands",
        ":slice_notation",
        "//compiler/algorithms:rows",
    ],
    "softmax": ["//compiler/algorithms:precision"],
    "sparse": [
        "//runtime/kernels/sparse:cross",
        "//runtime/kernels/sparse:ctc",
        "//runtime/kernels/sparse:sets",
        "//runtime/kernels/sparse:sparse_layout",
        "//runtime/kernels/sparse:sparse_math",
    ],
    "strings": [
        "//runtime/kernels/text:bytes",
        "//runtime/kernels/text:conversion",
        "//runtime/kernels/text:hash_buckets",
        "//runtime/kernels/text:join",
        "//runtime/kernels/text:regex",
        "//runtime/kernels/text:split",
        "//runtime/kernels/text:strings",
        "//runtime/kernels/text:unicode",
    ],
    "tensor_list": [":list_buffer"],
    "tpu": [],
    "transcendental": [
        ":elementwise",
        "//compiler/algorithms:bessel",
        "//compiler/algorithms:error_function",
        "//compiler/algorithms:gamma_function",
        "//compiler/algorithms:precision",
        "//compiler/algorithms:trigonometry",
    ],
    "uniform_quantization": [
        ":sliding_window",
        "//compiler/algorithms:quantized_product",
        "//runtime/kernels/text:wire_format",
    ],
    "validation": [],
    "variables": [
        "//runtime/kernels/state:variable",
        "//runtime/kernels/state:variable_updates",
    ],
}

[
    weir_cc_library(
        name = family,
        visibility = ["//compiler/bridge:__pkg__" if family == "uniform_quantization" else "//visibility:private"],
        deps = deps + [
            ":lowering",
            ":op_table",
            ":shape_inference",
        ],
    )
    for family, deps in FAMILIES.items()
]

weir_cc_library(
    name = "builtin_ops",
    deps = [":op_table"] + [":" + family for family in FAMILIES],
)

weir_cc_library(
    name = "op_testing",
    testonly = True,
    implementation_deps = ["//runtime/core:quantized_storage"],
    pch = "mlir",
    deps = [
        ":builtin_ops",
        ":evaluation",
        ":lowering",
        ":shape_inference",
        "//compiler/builder",
        "//compiler/reference",
        "//third_party/googletest",
    ],
)

weir_cc_test(
    name = "ops_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":builtin_ops",
        ":op_testing",
    ],
)
