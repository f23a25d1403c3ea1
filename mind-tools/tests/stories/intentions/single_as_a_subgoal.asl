+barked_at(D) <- !flee(D); +safe_from(D).
@flee[single] +!flee(D) <- run_from(D).
