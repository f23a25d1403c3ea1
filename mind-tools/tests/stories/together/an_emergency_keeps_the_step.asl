joint chat(Friend) {
    role Me. role Friend.
    execute Me     { true -> move_to(Friend); .together; move_to(door); .done. }
    execute Friend { true -> .together; play(Me). }
    emergency +arrow { dodge(arrow) }
}
