"""The C54x assembly, firmware and board code. They ship in the package, for `vox54 export --target`."""
