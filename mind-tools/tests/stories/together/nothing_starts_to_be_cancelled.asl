behavior fight { execute { true -> !attack. true -> move_to(ring). } }
behavior attack { claims token(turn).  execute { true -> play(foe). } }
joint chat(Friend) {
    role Me. role Friend.
    execute Me     { true -> move_to(Friend); .together. }
    execute Friend { true -> .together; .done. }
}

