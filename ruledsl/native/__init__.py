"""Compiles the IR to machine code with LLVM, for bulk play. For a seed it plays the interpreter's game.

It works in two steps. `expansion` rewrites a program so that it never waits: chance, card moves, and what
plain bots do at `choices` and `races` become ordinary IR over a few more `primitives`. `codegen` then turns
each routine into an LLVM function, with `analysis` saying which slots can live in registers, and `driver`
adds the loop over games. `compiler` gets the machine code, `compiled` calls it, and `engine` says which to use: that
exact code, or for a long run the `quick` code. Only numbers reach the generated code.
"""
