// Errands. Nothing here says in which order the jobs go, or when a tool is fetched or put back.

behavior water(Plant) { needs can.    execute { true -> move_to(Plant); water(Plant); .done. } }
behavior sweep(Yard)  { needs broom.  execute { true -> move_to(Yard); sweep(Yard); .done. } }
behavior trim(Shrub)  { needs shears. execute { true -> move_to(Shrub); trim(Shrub); .done. } }
behavior weed(Patch)  { needs hoe.    execute { true -> move_to(Patch); weed(Patch); .done. } }
