// Each person knows the things of three blocks. Each block has one well, so there are queues for it.

!live.

behavior live {
    persistent.
    execute {
        true -> stroll; .random([sit, sleep, work, draw], Errand); !Errand.
        true -> queue.
    }
}

behavior sit   { claims seat.      execute { using(seat, S) -> move_to(S); use(S); .done. } }
behavior sleep { claims bed.       execute { using(bed, B) -> move_to(B); use(B); .done. } }
behavior work  { claims workbench. execute { using(workbench, W) -> move_to(W); use(W); .done. } }
behavior draw  { claims well.      execute { using(well, W) -> move_to(W); use(W); .done. } }
