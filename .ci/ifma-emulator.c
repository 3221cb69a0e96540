/* Runs the real IFMA kernels on a CPU that has AVX-512 but no IFMA, for tests only: LD_PRELOAD it.
 *
 * CPUID is made to fault so that the IFMA bit can be added to its answer, and VPMADD52LUQ and VPMADD52HUQ are carried
 * out in the handler of the signal that they raise. Each costs microseconds. */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum { XMM = 1, YMM_HIGH = 2, ZMM_HIGH = 6, ZMM_16_UP = 7, STATE_IN_USE = 512 };
static unsigned offset[8] = {[XMM] = 160}, size[8] = {[XMM] = 256};
static const int GENERAL[16] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};

/* The saved copy of one lane. A part of the state that is marked unused holds zeros, whatever its memory says. */
static uint64_t *lane(uint8_t *state, int reg, int index) {
    int part = reg >= 16 ? ZMM_16_UP : index < 2 ? XMM : index < 4 ? YMM_HIGH : ZMM_HIGH;
    int lanes = size[part] / 16 / 8;
    uint64_t *in_use = (uint64_t *)(state + STATE_IN_USE);
    if (!(*in_use >> part & 1)) memset(state + offset[part], 0, size[part]);
    *in_use |= 1 << part;
    return (uint64_t *)(state + offset[part]) + reg % 16 * lanes + index % lanes;
}

/* One unmasked 512-bit instruction: EVEX prefix, opcode, ModRM, then any SIB byte and displacement. */
static int emulate(greg_t *regs, uint8_t *state) {
    const uint8_t *code = (const uint8_t *)regs[REG_RIP], *next = code + 6;
    if (code[0] != 0x62 || (code[1] & 7) != 2 || (code[4] & 0xfe) != 0xb4 || (code[3] & 0xe7) != 0x40) return 0;
    int flipped = ~code[1], x = flipped >> 6 & 1, b = flipped >> 5 & 1, broadcast = code[3] >> 4 & 1;
    int mod = code[5] >> 6, rm = code[5] & 7;
    int sum = (code[5] >> 3 & 7) | (flipped >> 4 & 8) | (flipped & 16);
    int left = (~code[2] >> 3 & 15) | (~code[3] & 8) << 1;
    uint64_t address = 0;
    if (mod != 3) {
        int base = rm;
        if (rm == 4) {
            int sib = *next++, index = (sib >> 3 & 7) | x << 3;
            base = sib & 7;
            if (index != 4) address = (uint64_t)regs[GENERAL[index]] << (sib >> 6);
        }
        int no_base = mod == 0 && base == 5;
        if (mod == 1) address += (int8_t)*next++ * (broadcast ? 8 : 64);
        if (mod == 2 || no_base) {
            int32_t displacement;
            memcpy(&displacement, next, 4);
            address += displacement, next += 4;
        }
        address += !no_base ? (uint64_t)regs[GENERAL[base | b << 3]] : rm == 5 ? (uint64_t)next : 0;
    }
    const uint64_t limb = (1ULL << 52) - 1;
    for (int i = 0; i < 8; i++) {
        uint64_t right = mod == 3 ? *lane(state, rm | b << 3 | x << 4, i) : ((uint64_t *)address)[broadcast ? 0 : i];
        unsigned __int128 product = (unsigned __int128)(*lane(state, left, i) & limb) * (right & limb);
        *lane(state, sum, i) += (uint64_t)(code[4] & 1 ? product >> 52 : product) & limb;
    }
    regs[REG_RIP] = (greg_t)next;
    return 1;
}

static void on_illegal(int number, siginfo_t *info, void *context) {
    (void)info;
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    if (!emulate(machine->gregs, (uint8_t *)machine->fpregs)) signal(number, SIG_DFL);
    while (emulate(machine->gregs, (uint8_t *)machine->fpregs)) {}
}

static void on_fault(int number, siginfo_t *info, void *context) {
    (void)info;
    greg_t *regs = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (memcmp((void *)regs[REG_RIP], "\x0f\xa2", 2) != 0) {
        signal(number, SIG_DFL);
        return;
    }
    unsigned leaf = regs[REG_RAX], subleaf = regs[REG_RCX], a, b, c, d;
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 1);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0);
    if (leaf == 7 && subleaf == 0) b |= bit_AVX512IFMA;
    regs[REG_RAX] = a, regs[REG_RBX] = b, regs[REG_RCX] = c, regs[REG_RDX] = d, regs[REG_RIP] += 2;
}

__attribute__((constructor)) static void start(void) {
    unsigned unused;
    for (int part = YMM_HIGH; part <= ZMM_16_UP; part++) __cpuid_count(0xd, part, size[part], offset[part], unused, unused);
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = on_illegal, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    if (syscall(SYS_arch_prctl, ARCH_SET_CPUID, 0) != 0) abort();
    setenv("IFMA_EMULATED", "1", 1);
}
