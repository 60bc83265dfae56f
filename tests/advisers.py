"""What advisers do to the files of a call list."""

import struct

import openpyxl


def mark_opt_outs(path, row_indices, target=None):
    """Set `do_not_call_again` in these rows of a workbook, save it, and return their keys."""
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.active.rows
    column = [cell.value for cell in header].index("do_not_call_again")
    for index in row_indices:
        rows[index][column].value = "yes"
    workbook.save(target or path)
    return {rows[index][0].value for index in row_indices}


def build_encrypted_workbook():
    """Return the compound file in which Excel wraps a workbook that has a password."""
    free, end_of_chain, fat_sector = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD

    def pack_entry(name, kind, child, start, size):
        encoded = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, free, free, child, start, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end_of_chain, 0, end_of_chain, 0
    )
    header += struct.pack("<109I", 0, *[free] * 108)
    allocation = struct.pack("<128I", fat_sector, end_of_chain, *range(3, 10), end_of_chain, *[free] * 118)
    directory = pack_entry("Root Entry", 5, 1, end_of_chain, 0) + pack_entry(
        "EncryptedPackage", 2, free, 2, 4096
    )
    return header + allocation + directory.ljust(512, b"\0") + bytes(range(256)) * 16
