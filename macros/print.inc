;;; Printing and assertions
;;; Each active lane appends a record to a buffer in the code object, which the host formats after the launch: see
;;; [printing.md](printing.md). A kernel needs no extra argument. The format is C's, in double quotes. `values` are up to
;;; seven 32-bit operands written as in an instruction, such as `v[x]`, `s[n]` or `4`. A 64-bit conversion (`%ld`, `%lx`,
;;; `%lf`, `%p`) takes two, low word first.

; host/check/kernel_prints.cpp reads what these macros lay out.
; - A buffer is a row of 32-byte records. The first dword of the first counts the records asked for, including those
;   that did not fit. Each other record holds the offset of a site in gcnkit_print_sites, then the values.
; - A site is the distance from itself to its code, the number of values, and the format with a zero after it.
.set .Lgcnkit.record_bytes, 32
.set .Lgcnkit.failure_records, 64

;; Prints `format` from each active lane, as in `printf "x[%u] = %g\n", v[i], v[x]`. It waits for every vector load
;; before it reads the values.
;; Clobbers: SCC; four SGPRs and two VGPRs that hold nothing; on gfx803, VCC and two VGPRs more.
;; Range: 16384 records between reads by the host, or `gcnkit_print_records` if that is set first; the rest are counted
;; (in 32 bits) and dropped.
.macro printf format:req, values:vararg
  .ifndef gcnkit_print_records
    .set gcnkit_print_records, 16384
  .endif
  .gcnkit_require "gcnkit_print_records >= 1 && gcnkit_print_records <= 1 << 24", "gcnkit_print_records is from 1 to 2^24"
  .gcnkit_append_record gcnkit_printed, gcnkit_print_records, "\format", \values
.endm

;; Checks that `a test b` holds in every active lane, as in `assert lt_u32, v[i], s[n], "i is %u", v[i]`. Otherwise the
;; lanes where it fails record the message, and the whole wave ends. Printing never crowds out a failure.
;; Clobbers: SCC, VCC. It counts the registers that `printf` uses, but changes them only as the wave ends.
;; Range: the first 64 failures are kept, and the rest counted.
.macro assert test:req, a:req, b:req, format, values:vararg
  .gcnkit_with_masks .gcnkit_compare, \test, \a, \b
  .gcnkit_mask_written
  mask_op andn2, vcc, exec, vcc
  s_cbranch_scc0 .Lgcnkit.holds\@
  mask_move exec, vcc
  .gcnkit_append_record gcnkit_failed, .Lgcnkit.failure_records, "\format", \values
  s_endpgm
.Lgcnkit.holds\@:
.endm

.macro .gcnkit_append_record buffer, records, format, values:vararg
  .if .Lgcnkit.stage != .Lgcnkit.in_body
    .error "printf and assert belong between .body and .end_kernel"
    .end
  .endif
  .gcnkit_check_operands \values
  .gcnkit_define_buffer \buffer, \records
  .gcnkit_define_site .Lgcnkit.site\@, "\format", \values
  .gcnkit_find_registers s, 4
  .set .Lgcnkit.resource, .Lgcnkit.found
  .gcnkit_find_registers v, 4 - 2 * has_global_instructions
  .set .Lgcnkit.record, .Lgcnkit.found
  .set .Lgcnkit.word, .Lgcnkit.found + 1
  .gcnkit_address_of .Lgcnkit.resource, \buffer
  buffer_resource .Lgcnkit.resource, .Lgcnkit.resource, (\records+1)*.Lgcnkit.record_bytes
  v_mov_b32 v[.Lgcnkit.record], 0
  v_mov_b32 v[.Lgcnkit.word], 1
  global_atomic add, .Lgcnkit.word, .Lgcnkit.record, .Lgcnkit.resource, v_old=.Lgcnkit.word, v_tmp=.Lgcnkit.word+1
  wait_loads
  ; A record that does not fit lands just past the resource's end, where stores are dropped.
  v_min_u32 v[.Lgcnkit.record], \records, v[.Lgcnkit.word]
  v_lshlrev_b32 v[.Lgcnkit.record], 5, v[.Lgcnkit.record]
  .set .Lgcnkit.at, .Lgcnkit.record_bytes
  .gcnkit_store_words .Lgcnkit.site\@-gcnkit_print_sites, \values
.endm

.macro .gcnkit_store_words word, rest:vararg
  .ifnb \word
    v_mov_b32 v[.Lgcnkit.word], \word
    buffer_store dword, .Lgcnkit.word, .Lgcnkit.record, .Lgcnkit.resource, .Lgcnkit.at
    .set .Lgcnkit.at, .Lgcnkit.at + 4
    .gcnkit_store_words \rest
  .endif
.endm

; A relocation counts from its own literal, and s_getpc_b64 from the instruction after it.
.macro .gcnkit_address_of s_dst, symbol
  .gcnkit_find_pairs \s_dst, 2
  .set .Lgcnkit.pause, ((.Lgcnkit.exposed & .Lgcnkit.pairs) != 0) & 4
  s_getpc_b64 s[\s_dst:\s_dst+1]
  .gcnkit_scalar_wrote \s_dst, 2
  s_add_u32 s[\s_dst], s[\s_dst], \symbol@rel32@lo+4+.Lgcnkit.pause
  .gcnkit_scalar s_addc_u32, \s_dst+1, s[\s_dst+1], \symbol@rel32@hi+12+.Lgcnkit.pause
.endm

.macro .gcnkit_define_variable name
  .globl \name
  .protected \name
  .type \name, @object
  .p2align 5
\name:
.endm

.macro .gcnkit_define_buffer buffer, records
  .ifndef \buffer
    .pushsection .bss
    .gcnkit_define_variable \buffer
    .set .Lgcnkit.records.\buffer, \records
    .zero (\records + 1) * .Lgcnkit.record_bytes
    .size \buffer, . - \buffer
    .popsection
  .endif
  .gcnkit_require "\records == .Lgcnkit.records.\buffer", "gcnkit_print_records cannot change after the first printf"
.endm

.macro .gcnkit_define_site label, format, values:vararg
  .set .Lgcnkit.values, 0
  .gcnkit_count_values \values
  .gcnkit_require ".Lgcnkit.values <= 7", "printf and assert take at most seven values"
.Lgcnkit.code\@:
  .pushsection .rodata.gcnkit_print_sites, "a", @progbits
  .ifndef gcnkit_print_sites
    .gcnkit_define_variable gcnkit_print_sites
  .endif
\label:
  .long .Lgcnkit.code\@ - ., .Lgcnkit.values
  .asciz "\format"
  .size gcnkit_print_sites, . - gcnkit_print_sites
  .popsection
.endm

.macro .gcnkit_count_values value, rest:vararg
  .ifnb \value
    .set .Lgcnkit.values, .Lgcnkit.values + 1
    .gcnkit_count_values \rest
  .endif
.endm
