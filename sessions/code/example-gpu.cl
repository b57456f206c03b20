#define LANE __builtin_amdgcn_workitem_id_x()

kernel void tone_map(local float *tile, float x, float knee, float gain) {
  float light = x * LANE;
  if (light > knee) {
    float over = (light - knee) * gain;
    tile[LANE] = __builtin_fminf(over * over + knee, 1.0f);
  }
}

kernel void clear_edge(local float *tile, unsigned width) {
  if (LANE >= width)
    tile[LANE] = 0;
}

kernel void gather(local float *tile, global const float *image, unsigned width) {
  if (LANE < width)
    tile[LANE] = image[LANE] * 0.5f;
}

kernel void histogram(local unsigned *bins, unsigned low, unsigned high, unsigned seed) {
  unsigned hash = LANE ^ seed;
  if (hash > low) {
    bins[LANE] = hash;
    if (hash < high)
      bins[hash & 63] = 1;
  }
}
