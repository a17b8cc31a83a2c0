#!/usr/bin/env bash
# Usage: embed_runtime.sh SDK OUT.a TYPES.h HEADER_TEMPLATE OBJECT...
#
# Makes a library that defines the files of embedded_runtime.h.
set -euo pipefail
export LC_ALL=C

sdk="$1" out="$PWD/$2" types="$PWD/$3" template="$PWD/$4"
shift 4
tools="$sdk/bin"
sysroot="$sdk/x86_64-conda-linux-gnu/sysroot"
gcc=("$sdk"/lib/gcc/x86_64-conda-linux-gnu/*)

work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
mkdir "$work"/{core,others,foreign,override,gcc}

# Members are named for their targets and files, wherever Bazel has put them.
for object in "$@"; do
  name="${object##*/runtime/}"
  case "$name" in
    aot/portable/*/cpu_features.*) folder=foreign ;;
    aot/*/stored_extents.*) folder=override ;;
    aot/portable/* | */embedded_files.* | */packing.* | */float16.*) folder=others ;;
    aot/* | core/* | compiled/* | executor/*) folder=core ;;
    *) folder=others ;;
  esac
  cp "$object" "$work/$folder/${name//\//-}"
done
cd "$work"

# Every library holds the core, and spends next to no time in it. So it is made as small as can be.
# A build with a sanitizer has no bitcode, and gives a tool that links no libraries.
for object in core/* override/*; do
  "$tools/llvm-objcopy" --dump-section ".llvm.lto=$object.bc" "$object" /dev/null 2>/dev/null ||
    "$tools/llvm-as" -o "$object.bc" </dev/null
done
needed="$("$tools/llvm-nm" --undefined-only --just-symbol-name others/* | sort -u | paste -sd,)"
"$tools/llvm-link" core/*.bc --override override/*.bc |
  "$tools/opt" --internalize-public-api-list="weir_library_*,$needed" \
    --force-attribute=minsize --force-attribute=optsize --force-remove-attribute=uwtable \
    --passes='internalize,globaldce,forceattrs,default<Oz>,mergefunc' |
  "$tools/llc" --relocation-model=pic --function-sections --data-sections --filetype=obj -o core.o

# Of GCC's unwinder and arithmetic, only the members that some part of the runtime needs.
support=("${gcc[0]}"/lib{gcc_eh,gcc}.a "$sysroot/usr/lib64/libc_nonshared.a")
"$tools/ld.lld" --relocatable --trace -o whole.o core.o others/* "${support[@]}" >members.txt
for archive in "${support[@]}"; do
  awk -F '[()]' -v archive="$archive" '$1 == archive { print $2 }' members.txt |
    xargs -r "$tools/llvm-ar" x --output gcc "$archive"
done
"$tools/llvm-ar" rcD runtime.a core.o others/* gcc/*
"$tools/llvm-objcopy" --strip-debug --enable-deterministic-archives runtime.a

rm core/*-cpu_features.*
"$tools/llvm-ar" rcD portable.a foreign/* core/*.bc

symbols() {
  "$tools/llvm-nm" --dynamic --defined-only --extern-only "$2" |
    awk -v name="$1" '$2 != "A" { sub(/@.*/, "", $3); print name, $3 }' | sort -u
}
{
  symbols libc.so.6 "$sysroot/lib64/libc.so.6"
  # The dynamic loader has another name on each architecture, and the C library depends on it.
  echo libc.so.6 __tls_get_addr
  for name in libm.so.6 libpthread.so.0 libdl.so.2; do symbols "$name" "$sysroot/lib64/$name"; done
  for name in libgcc_s.so.1 libre2.so.11 libjpeg.so.8 libpng16.so.16; do
    symbols "$name" "$sdk/lib/$name"
  done
} >symbols.txt

embed() {
  cat <<END
  .section .rodata.$1, "a"
  .balign 16
1:.incbin "$2"
2:.section .data.rel.ro.$1, "aw"
  .balign 8
  .globl $1
  .hidden $1
$1: .quad 1b, 2b - 1b
END
}
{
  embed kWeirRuntimeArchive runtime.a
  embed kWeirPortableArchive portable.a
  embed kWeirSystemSymbols symbols.txt
  embed kWeirLibraryTypes "$types"
  embed kWeirHeaderTemplate "$template"
  echo '.section .note.GNU-stack, ""'
} | "$tools/llvm-mc" --filetype=obj --triple=x86_64-linux-gnu -o embedded_runtime.o
"$tools/llvm-ar" rcD "$out" embedded_runtime.o
