#!/bin/sh
# Builds GNU's assembler, linker and disassembler for the C54x into a folder: build_binutils.sh FOLDER
# On Debian it needs the packages binutils-source, bison and flex.
set -eu
folder=$(cd "$1" && pwd)
archive=$(ls /usr/src/binutils/binutils-*.tar.xz)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
tar -xf "$archive" --strip-components=1

# The assembler looks for "*sp (" where TI's syntax has "*sp(".
sed -i 's/"\*sp (", 4/"*sp(", 4/' gas/config/tc-tic54x.c

{
    ./configure --target=tic54x-coff --disable-nls --disable-werror --disable-gprof --disable-gprofng \
        --disable-libctf --disable-plugins --without-zstd CFLAGS=-O0 &&
        make -j"$(nproc)" MAKEINFO=true all-gas all-ld all-binutils
} >log 2>&1 || { tail -n 30 log; exit 1; }

cp gas/as-new "$folder/tic54x-coff-as"
cp ld/ld-new "$folder/tic54x-coff-ld"
cp binutils/objdump "$folder/tic54x-coff-objdump"
