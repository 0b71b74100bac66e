/* HMAC (RFC 2104) over SHA-256 (FIPS 180-4), which a browser has built in. */
#include "cli/view/access.h"

#include <string.h>

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8, ROUNDS = 64 };

typedef struct {
    uint32_t state[8];
    uint8_t block[BLOCK_SIZE];
    uint64_t size;
} Hasher;

typedef struct {
    uint8_t bytes[32];
} Digest;

static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static void compress(Hasher *hasher) {
    uint32_t words[ROUNDS] = {0}, state[8];
    for (int i = 0; i < BLOCK_SIZE; i++)
        words[i / 4] = words[i / 4] << 8 | hasher->block[i];
    for (int i = BLOCK_SIZE / 4; i < ROUNDS; i++) {
        uint32_t early = words[i - 15], late = words[i - 2];
        words[i] = words[i - 16] + (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) + words[i - 7] +
                   (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
    }
    memcpy(state, hasher->state, sizeof state);
    for (int i = 0; i < ROUNDS; i++) {
        uint32_t choice = (state[4] & state[5]) ^ (~state[4] & state[6]);
        uint32_t majority = (state[0] & state[1]) ^ (state[0] & state[2]) ^ (state[1] & state[2]);
        uint32_t first = state[7] + (rotate(state[4], 6) ^ rotate(state[4], 11) ^ rotate(state[4], 25)) + choice +
                         round_constants[i] + words[i];
        uint32_t second = (rotate(state[0], 2) ^ rotate(state[0], 13) ^ rotate(state[0], 22)) + majority;
        memmove(state + 1, state, sizeof state - sizeof *state);
        state[4] += first;
        state[0] = first + second;
    }
    for (int i = 0; i < 8; i++)
        hasher->state[i] += state[i];
}

static void add_byte(Hasher *hasher, uint8_t byte) {
    hasher->block[hasher->size++ % BLOCK_SIZE] = byte;
    if (hasher->size % BLOCK_SIZE == 0)
        compress(hasher);
}

/* The hash of the key, filled out to a block and masked, and then of the message. */
static Digest hash_with_key(const Token *key, uint8_t mask, const uint8_t *message, size_t size) {
    Hasher hasher = {
        .state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
    for (int i = 0; i < BLOCK_SIZE; i++)
        add_byte(&hasher, (uint8_t)((i < TOKEN_DIGITS ? key->digits[i] : 0) ^ mask));
    for (size_t i = 0; i < size; i++)
        add_byte(&hasher, message[i]);
    uint64_t bits = 8 * hasher.size;
    add_byte(&hasher, 0x80);
    while (hasher.size % BLOCK_SIZE != BLOCK_SIZE - LENGTH_SIZE)
        add_byte(&hasher, 0);
    for (int i = LENGTH_SIZE - 1; i >= 0; i--)
        add_byte(&hasher, (uint8_t)(bits >> 8 * i));
    Digest digest;
    for (int i = 0; i < (int)sizeof digest.bytes; i++)
        digest.bytes[i] = (uint8_t)(hasher.state[i / 4] >> (24 - 8 * (i % 4)));
    return digest;
}

Token token_of(const uint8_t bytes[TOKEN_BYTES]) {
    Token token = {{0}};
    for (int i = 0; i < TOKEN_DIGITS; i++)
        token.digits[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return token;
}

Token sign(const Token *key, const char *message) {
    Digest inner = hash_with_key(key, 0x36, (const uint8_t *)message, strlen(message));
    Digest outer = hash_with_key(key, 0x5c, inner.bytes, sizeof inner.bytes);
    return token_of(outer.bytes);
}
