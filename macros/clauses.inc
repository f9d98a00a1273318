; With XNACK, a page fault replays a whole run of memory instructions, so no load in a run may overwrite what one of
; them reads. The memory macros end the run with an s_nop where it might. They cannot see the instructions between
; them, and take a run to last until a wait or an address calculation.

; .Lgcnkit.clause_reads has bit r % 64 set for each VGPR r that the run reads.
.macro .gcnkit_end_clause
  .set .Lgcnkit.clause_reads, 0
  .set .Lgcnkit.clause_closed, 0
.endm
.gcnkit_end_clause

.macro .gcnkit_vgpr_bits symbol, first, count
  .set \symbol, 0
  .if \count
    .set \symbol, ((1 << (\count)) - 1) << ((\first) % 64)
    .if (\first) % 64 + (\count) > 64
      .set \symbol, \symbol | ((1 << ((\first) % 64 + (\count) - 64)) - 1)
    .endif
  .endif
.endm

; Goes before a vector memory instruction. `access` is load or store. An atomic that returns a value is a load.
.macro .gcnkit_join_clause access, v_data, dwords, v_address, address_dwords
  .if !has_xnack
    .exitm
  .endif
  .gcnkit_vgpr_bits .Lgcnkit.data_bits, \v_data, \dwords
  .gcnkit_vgpr_bits .Lgcnkit.reads, \v_address, \address_dwords
  .set .Lgcnkit.writes, 0
  .ifc \access, load
    .set .Lgcnkit.writes, .Lgcnkit.data_bits
  .else
    .set .Lgcnkit.reads, .Lgcnkit.reads | .Lgcnkit.data_bits
  .endif
  .if .Lgcnkit.clause_closed || (.Lgcnkit.clause_reads && (.Lgcnkit.writes & (.Lgcnkit.clause_reads | .Lgcnkit.reads)))
    s_nop 0
    .gcnkit_end_clause
  .endif
  .set .Lgcnkit.clause_reads, .Lgcnkit.clause_reads | .Lgcnkit.reads
  .set .Lgcnkit.clause_closed, .Lgcnkit.writes & .Lgcnkit.reads  ; alone, a load may overwrite its own address
.endm
