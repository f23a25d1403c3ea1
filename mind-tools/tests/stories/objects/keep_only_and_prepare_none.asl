behavior cut {
    needs axe.
    prepare none.
    execute { blunt -> !sharpen. true -> chop(oak); .done. }
    terminate only { say(done) }
    finish : using(axe, A) { .keep(A) }
}
behavior sharpen { needs whetstone. execute { true -> hone; .done. } }
